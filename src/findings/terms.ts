// Splits a finding's text into the terms that similarity.ts compares, in any language.

import { stemmer } from 'stemmer';

// A finding makes its point early, so reading only the start bounds the cost of any text.
const MAX_CHARACTERS = 1000;
const MAX_TERMS = 60;

// The stemmer knows only English. Elsewhere a word's first letters stand in for its stem.
const FOREIGN_STEM_LENGTH = 5;

const WORD = /[\p{L}\p{M}\p{N}_]+/gu;
const IDENTIFIER_JOINT = /_+|(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const IDEOGRAPH = /\p{sc=Han}/u;
// Scripts that put no space between words or, as in Korean, between a word and its particles.
const UNSPACED_RUN = /([\p{sc=Han}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+)/u;
// Chinese function words, and the script in which Japanese writes its grammar.
const UNSPACED_STOP_WORDS = /可能|导致|没有|[的了是在和与或会被把将对这该]|\p{sc=Hiragana}+/gu;

const STOP_WORDS = new Set(
  `about after all also an and any are as at be because been before being both but by can could did do does doesn don
  each either for from had has have here how if in instead into is isn it its may might more must no nor not now of on
  only or other same should since so some still such than that the their them then there these they this those to via
  was were what when where whether which while who will with without won would
  cause caused causes causing consider lead leading leads likely potential potentially use used uses using
  al con da dans das de del dem den der des die du ein eine el em en es est et ist la las le les los mit ne nicht não
  par para pas por pour que se un una und une von wird zu
  для из на не по при что`.split(/\s+/),
);

type Term = [term: string, share: number];
/** A cache shared between texts, since stemming is slow and findings repeat their words. */
export type KnownWords = Map<string, Term[]>;

/** The terms of a text in any script, each with how often it occurs. Only a blank text has none. */
export function countTerms(text: string, knownWords: KnownWords): Map<string, number> {
  const opening = text.slice(0, MAX_CHARACTERS).normalize('NFKC').trim();
  const counts = new Map<string, number>();
  for (const word of opening.replace(UNSPACED_STOP_WORDS, ' ').match(WORD) ?? []) {
    const terms = knownWords.get(word) ?? wordTerms(word).slice(0, MAX_TERMS);
    knownWords.set(word, terms);
    for (const [term, share] of terms) {
      counts.set(term, (counts.get(term) ?? 0) + share);
      if (counts.size === MAX_TERMS) return counts;
    }
  }
  // A text of nothing but symbols or stop words still matches its own copy.
  if (counts.size === 0 && opening !== '') counts.set(opening, 1);
  return counts;
}

function wordTerms(word: string): Term[] {
  // Splitting on a capturing group leaves the matches at the odd indexes.
  const pieces = word.split(UNSPACED_RUN);
  return pieces.length === 1
    ? identifierTerms(word)
    : pieces.flatMap((piece, index) => (index % 2 === 1 ? characterTerms(piece) : identifierTerms(piece)));
}

// The parts of `maxImageSize` share one word's weight, or naming the same variable would pass for agreeing.
function identifierTerms(identifier: string): Term[] {
  const parts = identifier.split(IDENTIFIER_JOINT).filter((part) => part !== '');
  return parts
    .map((part) => part.toLowerCase())
    .filter((part) => part.length > 1 && !STOP_WORDS.has(part))
    .map((part) => [stem(part), 1 / parts.length]);
}

function stem(word: string): string {
  if (/^[a-z]+$/.test(word)) return stemmer(word);
  return /\d/.test(word) ? word : word.slice(0, FOREIGN_STEM_LENGTH);
}

// Neighbouring pairs find words without a dictionary. An ideograph also means something alone.
function characterTerms(run: string): Term[] {
  const terms: Term[] = [];
  let previous = '';
  for (const character of run) {
    if (IDEOGRAPH.test(character)) terms.push([character, 1]);
    if (previous !== '') terms.push([previous + character, 1]);
    previous = character;
  }
  return terms;
}
