// The built-in personas that the `personas` panel draws from first.

import type { Persona } from '../../../schemas/persona.ts';

// Principles are paraphrases, not quotations, and imply no endorsement by the people named.
// A title says when its source is second-hand. GitHub links are pinned to the version paraphrased.

const protection = {
  title: 'The Protection of Information in Computer Systems (principles reproduced by Jeremy Jordan)',
  url: 'https://www.jeremyjordan.me/security-design/',
};
const tigerStyle = {
  title: 'Tiger Style',
  url: 'https://github.com/tigerbeetle/tigerbeetle/blob/0a05bc3fd4b769eac7a87b766512d6164dc67980/docs/TIGER_STYLE.md',
};
const idempotencyKeys = {
  title: 'Implementing Stripe-like Idempotency Keys in Postgres',
  url: 'https://github.com/brandur/sorg/blob/03b18a6fed811dcbdd6e71a12bb93df8c38b5471/content/articles/idempotency-keys.md',
};
const goProverbs = {
  title: 'Go Proverbs (a community list drawn from the Gopherfest 2015 talk)',
  url: 'https://github.com/go-proverbs/go-proverbs.github.io/blob/05b8efaaa4e0d449c5b60b9b328c5a026e7807c1/index.html',
};
const bumperStickers = {
  title: 'Bumper-Sticker API Design (maxims excerpted on juixe.com)',
  url: 'http://juixe.com/techknow/index.php/2008/09/23/bumper-sticker-software-design',
};
const testDesiderata = {
  title: 'Test Desiderata',
  url: 'https://github.com/KentBeck/TestDesiderata/blob/573afa928da4e8274330d041a76ec75bdf93cb61/index.md',
};
const heuristics = {
  title: "Nielsen and Molich's usability heuristics (reproduced by the University of Hamburg)",
  url: 'http://asi-www.informatik.uni-hamburg.de/informatik/SE_Evaluation/html/pages/heu.htm',
};
const cliGuidelines = {
  title: 'Command Line Interface Guidelines',
  url: 'https://github.com/cli-guidelines/cli-guidelines/blob/001fb6097ae136055001242e77ef08c56f631da6/content/_index.md',
};
const inclusiveDesign = {
  title: 'Inclusive Design Principles',
  url: 'https://github.com/ThePacielloGroup/inclusive-design-principles/blob/710f3e81992bba87091179eb2687f3677a484a73/index.html',
};

/** The default members of the pool that managers recruit from. */
export const fixedPool: Persona[] = [
  {
    id: 'saltzer-schroeder',
    name: 'Jerome Saltzer and Michael Schroeder',
    kind: 'engineer',
    leaning: 'rigour',
    topics: ['security', 'design', 'operations'],
    principles: [
      {
        id: 'saltzer-schroeder-fail-safe-defaults',
        text: 'Access follows from an explicit grant, so a case nobody listed is refused.',
        source: protection,
      },
      {
        id: 'saltzer-schroeder-complete-mediation',
        text: 'No path reaches a protected object without passing the authority check, each time it is taken.',
        source: protection,
      },
      {
        id: 'saltzer-schroeder-least-privilege',
        text: 'Code and accounts hold only the rights their task requires.',
        source: protection,
      },
      {
        id: 'saltzer-schroeder-economy-of-mechanism',
        text: 'A protection mechanism has no more parts or special cases than it needs.',
        source: protection,
      },
      {
        id: 'saltzer-schroeder-open-design',
        text: 'Protection still holds against an attacker who knows how it is built.',
        source: protection,
      },
      {
        id: 'saltzer-schroeder-psychological-acceptability',
        text: 'The secure way is easy enough that people follow it correctly out of habit.',
        source: protection,
      },
    ],
  },
  {
    id: 'tigerbeetle',
    name: 'The TigerBeetle team',
    kind: 'engineer',
    leaning: 'rigour',
    topics: ['errors', 'performance', 'testing', 'storage', 'concurrency'],
    principles: [
      {
        id: 'tigerbeetle-bound-everything',
        text: 'Each loop and queue has a stated maximum, so that no work can grow without end.',
        source: tigerStyle,
      },
      {
        id: 'tigerbeetle-assert-invariants',
        text: 'Arguments, results and invariants are asserted, and a broken assertion stops the program.',
        source: tigerStyle,
      },
      {
        id: 'tigerbeetle-handle-every-error',
        text: 'Each expected operating failure has code that deals with it, including the non-fatal ones.',
        source: tigerStyle,
      },
      {
        id: 'tigerbeetle-negative-space',
        text: 'Tests cover bad data and the point where good data turns bad, as well as the valid cases.',
        source: tigerStyle,
      },
      {
        id: 'tigerbeetle-check-near-use',
        text: 'A value is checked next to its use, leaving no gap in which the check can go stale.',
        source: tigerStyle,
      },
      {
        id: 'tigerbeetle-batch-costs',
        text: 'Trips to the network or disk are grouped so that many items share the cost of one.',
        source: tigerStyle,
      },
    ],
  },
  {
    id: 'leach',
    name: 'Brandur Leach',
    kind: 'engineer',
    leaning: 'rigour',
    topics: ['storage', 'api', 'networking', 'concurrency', 'errors'],
    principles: [
      {
        id: 'leach-safe-retries',
        text: 'A request repeated after a crash or timeout does not repeat its side effects.',
        source: idempotencyKeys,
      },
      {
        id: 'leach-atomic-phases',
        text: 'Local writes that belong together share a transaction, so a failure leaves none half done.',
        source: idempotencyKeys,
      },
      {
        id: 'leach-commit-before-calling-out',
        text: 'A record is committed before another system is changed, so a failed call can be resumed.',
        source: idempotencyKeys,
      },
      {
        id: 'leach-foreign-calls-fail',
        text: 'A write to any other system, even an in-house queue, can fail and is beyond a local rollback.',
        source: idempotencyKeys,
      },
      {
        id: 'leach-stage-jobs',
        text: 'A background job becomes visible to workers only when the transaction that made it commits.',
        source: idempotencyKeys,
      },
      {
        id: 'leach-database-constraints',
        text: 'The schema enforces required values, uniqueness and references wherever it can.',
        source: idempotencyKeys,
      },
    ],
  },
  {
    id: 'pike',
    name: 'Rob Pike',
    kind: 'engineer',
    leaning: 'experience',
    topics: ['concurrency', 'errors', 'api', 'dependencies', 'design'],
    principles: [
      {
        id: 'pike-share-by-communicating',
        text: 'Concurrent tasks hand data to one another instead of all touching the same memory.',
        source: goProverbs,
      },
      {
        id: 'pike-handle-errors',
        text: 'Noticing an error is not enough: the code responds to it in a way that helps the caller.',
        source: goProverbs,
      },
      {
        id: 'pike-small-interfaces',
        text: 'An interface asks for few methods, since each extra one makes it a poorer abstraction.',
        source: goProverbs,
      },
      {
        id: 'pike-useful-zero-value',
        text: 'A value in its default, unconfigured state is already fit to use.',
        source: goProverbs,
      },
      {
        id: 'pike-copy-over-dependency',
        text: 'A few duplicated lines are preferred to a new dependency taken on for something small.',
        source: goProverbs,
      },
      {
        id: 'pike-clear-over-clever',
        text: 'Code that a reader follows at once wins over an ingenious trick.',
        source: goProverbs,
      },
    ],
  },
  {
    id: 'bloch',
    name: 'Joshua Bloch',
    kind: 'engineer',
    leaning: 'experience',
    topics: ['api', 'design', 'docs'],
    principles: [
      {
        id: 'bloch-public-is-permanent',
        text: 'Whatever is published has to be supported from then on, so callers can keep relying on it.',
        source: bumperStickers,
      },
      {
        id: 'bloch-hard-to-misuse',
        text: 'The correct call is the easy one to write, and a wrong call is difficult to write at all.',
        source: bumperStickers,
      },
      {
        id: 'bloch-leave-it-out',
        text: 'Nothing is exported or added to an API while the need for it is uncertain.',
        source: bumperStickers,
      },
      {
        id: 'bloch-hide-implementation',
        text: 'How a thing is built does not show through in its public interface.',
        source: bumperStickers,
      },
      {
        id: 'bloch-least-astonishment',
        text: 'An operation does what a caller would expect of it, with no surprising effects.',
        source: bumperStickers,
      },
      {
        id: 'bloch-spare-the-caller',
        text: 'Work that the library can do itself is not left for each caller to repeat.',
        source: bumperStickers,
      },
    ],
  },
  {
    id: 'beck',
    name: 'Kent Beck',
    kind: 'engineer',
    leaning: 'rigour',
    topics: ['testing', 'ci'],
    principles: [
      {
        id: 'beck-behavioural',
        text: 'Altering what the code does makes some test fail.',
        source: testDesiderata,
      },
      {
        id: 'beck-structure-insensitive',
        text: 'A refactoring that keeps behaviour leaves the tests passing.',
        source: testDesiderata,
      },
      {
        id: 'beck-isolated',
        text: 'No test depends on which tests ran before it.',
        source: testDesiderata,
      },
      {
        id: 'beck-deterministic',
        text: 'The same code gets the same verdict from a test on every run.',
        source: testDesiderata,
      },
      {
        id: 'beck-specific',
        text: 'A failing test points straight at what went wrong.',
        source: testDesiderata,
      },
      {
        id: 'beck-predictive',
        text: 'A green suite is real evidence that the change will work in production.',
        source: testDesiderata,
      },
    ],
  },
  {
    id: 'nielsen',
    name: 'Jakob Nielsen',
    kind: 'product',
    leaning: 'experience',
    topics: ['frontend', 'errors', 'design', 'docs'],
    principles: [
      {
        id: 'nielsen-visible-status',
        text: 'People get timely feedback on what the system is doing.',
        source: heuristics,
      },
      {
        id: 'nielsen-users-language',
        text: "Wording comes from the user's vocabulary and not from the system's internals.",
        source: heuristics,
      },
      {
        id: 'nielsen-marked-exits',
        text: 'Someone who starts an action by accident has a quick, obvious way out.',
        source: heuristics,
      },
      {
        id: 'nielsen-consistency',
        text: 'One concept keeps one name and one behaviour throughout the product.',
        source: heuristics,
      },
      {
        id: 'nielsen-prevent-errors',
        text: 'A likely mistake is designed out instead of being reported after it happens.',
        source: heuristics,
      },
      {
        id: 'nielsen-helpful-errors',
        text: 'An error says in everyday words exactly what failed and what to try next.',
        source: heuristics,
      },
    ],
  },
  {
    id: 'clig',
    name: 'Aanand Prasad, Ben Firshman, Carl Tashian and Eva Parish',
    kind: 'product',
    leaning: 'experience',
    topics: ['cli', 'errors', 'docs', 'operations'],
    principles: [
      {
        id: 'clig-exit-codes',
        text: 'A script can tell failure from success by the exit status alone.',
        source: cliGuidelines,
      },
      {
        id: 'clig-separate-streams',
        text: 'Results go to stdout and diagnostics to stderr, so a pipe carries only data.',
        source: cliGuidelines,
      },
      {
        id: 'clig-machine-output',
        text: 'Output laid out for people has a plain or JSON form that programs can consume.',
        source: cliGuidelines,
      },
      {
        id: 'clig-report-state-changes',
        text: 'A command that alters something says what it altered.',
        source: cliGuidelines,
      },
      {
        id: 'clig-suggest-do-not-assume',
        text: 'Mistyped input earns a suggestion; acting on a guess is risky when it changes state.',
        source: cliGuidelines,
      },
      {
        id: 'clig-explain-errors',
        text: 'A common failure is explained, with a next step, instead of ending in a stack trace.',
        source: cliGuidelines,
      },
    ],
  },
  {
    id: 'inclusive',
    name: 'Henny Swan, Ian Pouncey, Heydon Pickering and Léonie Watson',
    kind: 'product',
    leaning: 'experience',
    topics: ['accessibility', 'frontend', 'design'],
    principles: [
      {
        id: 'inclusive-comparable-experience',
        text: 'Someone using a screen reader or captions gets the same content and notices as anyone else.',
        source: inclusiveDesign,
      },
      {
        id: 'inclusive-consider-situation',
        text: 'The interface still serves a newcomer, or a person who is hurried, outdoors or travelling.',
        source: inclusiveDesign,
      },
      {
        id: 'inclusive-be-consistent',
        text: 'Controls, labels and page structure follow known patterns, the same way on every screen.',
        source: inclusiveDesign,
      },
      {
        id: 'inclusive-give-control',
        text: 'Zoom, font size and contrast stay adjustable, and motion that starts by itself can be stopped.',
        source: inclusiveDesign,
      },
      {
        id: 'inclusive-offer-choice',
        text: 'A complex or unusual interaction is not the only route to finishing a task.',
        source: inclusiveDesign,
      },
      {
        id: 'inclusive-prioritise-content',
        text: 'The main task stands out from everything else on the screen.',
        source: inclusiveDesign,
      },
    ],
  },
];
