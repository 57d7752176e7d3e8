// Builds HTML. A string that is given as content or as an attribute is always escaped, so no caller has to remember to.

import { plural, printable } from '../../../platform/text.ts';

/** The class is not exported, so only this file can mark a string as HTML. */
class Markup {
  readonly #source: string;

  constructor(source: string) {
    this.#source = source;
  }

  toString(): string {
    return this.#source;
  }
}

export type { Markup };

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** `true` writes the bare name. `false` and `undefined` leave the attribute out. */
export type Attributes = Record<string, string | number | boolean | undefined>;

const VOID_TAGS = new Set(['input', 'meta']);

/** The names of the tag and its attributes are ours. Their values, and the content, may be anybody's. */
export function element(tag: string, attributes: Attributes, ...content: Content[]): Markup {
  let start = `<${tag}`;
  for (const [name, value] of Object.entries(attributes)) {
    if (value === true) start += ` ${name}`;
    else if (value !== false && value !== undefined) start += ` ${name}="${escapeText(`${value}`)}"`;
  }
  return new Markup(VOID_TAGS.has(tag) ? `${start}>` : `${start}>${serialise(content)}</${tag}>`);
}

/** A browser decodes no entities in these two elements, so they take only our own build's output, as it is. */
export const inlineAsset = (tag: 'script' | 'style', source: string) => new Markup(`<${tag}>${source}</${tag}>`);

/** The items that have content, with a separator between them. */
export const joined = (items: Content[], separator: string): Content =>
  items.filter(Boolean).map((item, index) => [index > 0 && separator, item]);

function serialise(content: Content): string {
  if (typeof content === 'string') return escapeText(content);
  if (typeof content === 'number' || content instanceof Markup) return content.toString();
  let source = '';
  for (const part of content || []) source += serialise(part);
  return source;
}

// A browser can take minutes to lay out a single paragraph of several megabytes.
export const MAX_TEXT_LENGTH = 20_000;

/** Cuts a text that is too long, and says how much is missing. With that remark, it is no longer than `length`. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const kept = text.slice(0, length - 40).toWellFormed();
  return `${kept}… (${plural(text.length - kept.length, 'more character')})`;
}

// `#` and line ends are escaped too, so that no text can become a CI runner's command when the page is printed in a log.
const escapeText = (text: string) =>
  printable(shorten(text, MAX_TEXT_LENGTH)).replace(/[&<>"#\n]/g, (character) => `&#${character.charCodeAt(0)};`);
