// The built-in personas that the `personas` panel draws from for its last round, to bring in other views.

import type { Persona } from '../../../schemas/persona.ts';

// Principles are paraphrases, not quotations, and imply no endorsement by the people named.
// A title says when its source is second-hand. GitHub links are pinned to the version paraphrased.

const parseDontValidate = {
  title: "Parse, don't validate",
  url: 'https://github.com/lexi-lambda/lexi-lambda.github.io/blob/38fad6f60fc86aa813cf6b51f61d20ea4aea6c54/blog/2019/11/05/parse-don-t-validate/index.html',
};
const strongMigrations = {
  title: 'Strong Migrations',
  url: 'https://github.com/ankane/strong_migrations/blob/0034d99b8c0b0b25a765bd991b3cbb2b183f8037/README.md',
};
const zenOfGo = {
  title: 'The Zen of Go',
  url: 'https://github.com/davecheney/the-zen-of-go/blob/2de67aba726bdfe55af36eadb2007e19d28fc536/the-zen-of-go.adoc',
};
const webSecurityBasics = {
  title: 'Web Security Basics (with htmx)',
  url: 'https://github.com/bigskysoftware/htmx/blob/1ebcb6d36de3620d748279a09a1d06635cd6b988/www/content/essays/web-security-basics-with-htmx.md',
};
const twelveFactor = {
  title: 'The Twelve-Factor App',
  url: 'https://github.com/heroku/12factor/blob/03c6deb21b3b42bb0b5608470003a539e0e1fb71/content/en/toc.md',
};
const zenOfPython = {
  title: 'PEP 20: The Zen of Python',
  url: 'https://github.com/python/peps/blob/00c0d48b9789f6ffceea7d014dbacb02290c3e94/pep-0020.txt',
};
const aposdVsCleanCode = {
  title: "A Philosophy of Software Design vs Clean Code (Ousterhout's side of the discussion)",
  url: 'https://github.com/johnousterhout/aposd-vs-clean-code/blob/0949d28716ac2dc76711f9c79e389ff99825d7c1/README.md',
};
const howToTest = {
  title: 'How to Test',
  url: 'https://github.com/matklad/matklad.github.io/blob/0e91707b4f1f013723f78f539bfedb310e27a1d1/content/posts/2021-05-31-how-to-test.dj',
};
const testingLibraryMistakes = {
  title: 'Common mistakes with React Testing Library',
  url: 'https://github.com/kentcdodds/kentcdodds.com/blob/0074fdc5e20947956c6a9d6b9257c99b896ebeda/content/blog/common-mistakes-with-react-testing-library.mdx',
};
const redisManifesto = {
  title: 'Redis Manifesto',
  url: 'https://github.com/redis/redis/blob/472285c2498fe9a837c6d104bf6d4943cbc66669/MANIFESTO',
};
const diataxis = {
  title: 'Diátaxis in five minutes',
  url: 'https://github.com/evildmp/diataxis-documentation-framework/blob/05b00c377e1c13e7fa1f9919d9bc7b13ce14be38/start-here.rst',
};
const goldenRules = {
  title: 'Eight Golden Rules of Interface Design (reproduced on principles.design)',
  url: 'https://principles.design/examples/shneidermans-eight-golden-rules-of-interface-design',
};
const errorMessages = {
  title: 'Error Messages Are Evil',
  url: 'http://www.jnd.org/dn.mss/error_messages_are_e.html',
};
const goodDesign = {
  title: 'Ten Principles of Good Design (reproduced by Tony Gaeta)',
  url: 'https://tonygaeta.com/labs/ten-principles-of-good-design',
};

/** Further personas, drawn on for a view that the fixed pool would not take. */
export const outsidePool: Persona[] = [
  {
    id: 'king',
    name: 'Alexis King',
    kind: 'engineer',
    leaning: 'rigour',
    topics: ['design', 'errors', 'api', 'security'],
    principles: [
      {
        id: 'king-keep-the-proof',
        text: 'A check returns a narrower type that records what it proved, so that it cannot be skipped.',
        source: parseDontValidate,
      },
      {
        id: 'king-no-illegal-states',
        text: 'Types are precise enough that an invalid combination of values cannot be built.',
        source: parseDontValidate,
      },
      {
        id: 'king-parse-at-the-boundary',
        text: 'Outside data is turned into domain types at the point where it enters the program.',
        source: parseDontValidate,
      },
      {
        id: 'king-parse-before-acting',
        text: 'No effect happens until the whole input is accepted, so bad input leaves nothing half done.',
        source: parseDontValidate,
      },
      {
        id: 'king-single-source-of-truth',
        text: 'A mutable fact is stored once, or one small module keeps its copies in step.',
        source: parseDontValidate,
      },
    ],
  },
  {
    id: 'kane',
    name: 'Andrew Kane',
    kind: 'engineer',
    leaning: 'rigour',
    topics: ['storage', 'operations', 'performance'],
    principles: [
      {
        id: 'kane-stop-using-before-dropping',
        text: 'Code that ignores a column is deployed before the migration that removes it.',
        source: strongMigrations,
      },
      {
        id: 'kane-rename-in-stages',
        text: 'A live column is renamed or retyped in steps: add, write both, backfill, switch reads, drop.',
        source: strongMigrations,
      },
      {
        id: 'kane-backfill-in-batches',
        text: 'A backfill runs in throttled batches, apart from the transaction that alters the table.',
        source: strongMigrations,
      },
      {
        id: 'kane-index-without-blocking',
        text: 'An index on an existing table is built in a way that lets writes continue.',
        source: strongMigrations,
      },
      {
        id: 'kane-validate-separately',
        text: 'A constraint on existing rows is added unchecked, then validated in a later migration.',
        source: strongMigrations,
      },
    ],
  },
  {
    id: 'cheney',
    name: 'Dave Cheney',
    kind: 'engineer',
    leaning: 'rigour',
    topics: ['concurrency', 'errors', 'testing', 'performance', 'design'],
    principles: [
      {
        id: 'cheney-know-when-it-stops',
        text: 'Each concurrent task has a known end, at which its locks and memory are released.',
        source: zenOfGo,
      },
      {
        id: 'cheney-caller-owns-concurrency',
        text: 'A library does not impose background execution; that decision belongs to its caller.',
        source: zenOfGo,
      },
      {
        id: 'cheney-failures-first',
        text: 'Each failure is dealt with deliberately, where it arises, ahead of the success path.',
        source: zenOfGo,
      },
      {
        id: 'cheney-no-global-state',
        text: 'A type is handed what it depends on instead of reaching for module-level variables.',
        source: zenOfGo,
      },
      {
        id: 'cheney-test-the-contract',
        text: 'Behaviour that users of a package can see and depend on is pinned by a test.',
        source: zenOfGo,
      },
      {
        id: 'cheney-benchmark-first',
        text: 'An optimisation that costs clarity comes with a measurement showing it was needed.',
        source: zenOfGo,
      },
    ],
  },
  {
    id: 'petros',
    name: 'Alexander Petros',
    kind: 'engineer',
    leaning: 'rigour',
    topics: ['security', 'frontend', 'networking'],
    principles: [
      {
        id: 'petros-own-routes-only',
        text: 'Markup inserted into a page never comes from a server that someone else controls.',
        source: webSecurityBasics,
      },
      {
        id: 'petros-escape-by-default',
        text: 'Dynamic values reach HTML through templates that escape them automatically.',
        source: webSecurityBasics,
      },
      {
        id: 'petros-dangerous-contexts',
        text: 'User input stays out of scripts, styles and tag or attribute names, even when escaped.',
        source: webSecurityBasics,
      },
      {
        id: 'petros-json-is-text',
        text: 'A string from a third-party API is shown as text and never interpreted as markup.',
        source: webSecurityBasics,
      },
      {
        id: 'petros-guard-cookies',
        text: 'A login cookie travels only over HTTPS, is hidden from scripts and is limited across sites.',
        source: webSecurityBasics,
      },
    ],
  },
  {
    id: 'wiggins',
    name: 'Adam Wiggins',
    kind: 'engineer',
    leaning: 'rigour',
    topics: ['operations', 'dependencies', 'ci', 'networking'],
    principles: [
      {
        id: 'wiggins-declared-dependencies',
        text: 'Everything the app needs is listed in its manifest, and nothing is borrowed from the host.',
        source: twelveFactor,
      },
      {
        id: 'wiggins-config-in-environment',
        text: 'Deployment settings come from environment variables instead of being written into the code.',
        source: twelveFactor,
      },
      {
        id: 'wiggins-build-then-run',
        text: 'Building is a stage of its own, and none of it happens when the app starts.',
        source: twelveFactor,
      },
      {
        id: 'wiggins-stateless-processes',
        text: 'A process keeps nothing that a later request depends on.',
        source: twelveFactor,
      },
      {
        id: 'wiggins-disposability',
        text: 'A process is quick to start and winds down cleanly when told to stop.',
        source: twelveFactor,
      },
      {
        id: 'wiggins-environment-parity',
        text: 'The change does not widen the gap between development, staging and production.',
        source: twelveFactor,
      },
    ],
  },
  {
    id: 'peters',
    name: 'Tim Peters',
    kind: 'engineer',
    leaning: 'experience',
    topics: ['design', 'errors', 'api'],
    principles: [
      {
        id: 'peters-explicit',
        text: 'Behaviour is spelled out in the code instead of following from something unstated.',
        source: zenOfPython,
      },
      {
        id: 'peters-no-silent-errors',
        text: 'A failure surfaces, except where the code suppresses it visibly and on purpose.',
        source: zenOfPython,
      },
      {
        id: 'peters-do-not-guess',
        text: 'When input could mean two things, the code does not quietly pick one.',
        source: zenOfPython,
      },
      {
        id: 'peters-one-obvious-way',
        text: 'A task has one evident solution, and the change does not add a rival to it.',
        source: zenOfPython,
      },
      {
        id: 'peters-flat-over-nested',
        text: 'Logic and structure stay shallow where they could have been layered deep.',
        source: zenOfPython,
      },
      {
        id: 'peters-explainable',
        text: 'Code that takes a struggle to describe is a sign that the approach is wrong.',
        source: zenOfPython,
      },
    ],
  },
  {
    id: 'ousterhout',
    name: 'John Ousterhout',
    kind: 'engineer',
    leaning: 'experience',
    topics: ['design', 'api', 'docs'],
    principles: [
      {
        id: 'ousterhout-deep-interfaces',
        text: 'A function hides much more than its interface asks a caller to learn.',
        source: aposdVsCleanCode,
      },
      {
        id: 'ousterhout-no-entanglement',
        text: 'One function can be understood without reading the body of another.',
        source: aposdVsCleanCode,
      },
      {
        id: 'ousterhout-no-distant-knowledge',
        text: 'A fact needed to change code safely is evident there, and not buried somewhere remote.',
        source: aposdVsCleanCode,
      },
      {
        id: 'ousterhout-keep-related-together',
        text: 'Steps that depend closely on each other sit in one place instead of in many tiny functions.',
        source: aposdVsCleanCode,
      },
      {
        id: 'ousterhout-comment-the-missing',
        text: 'Comments supply what code cannot say, such as the reason for it and the overall idea.',
        source: aposdVsCleanCode,
      },
    ],
  },
  {
    id: 'kladov',
    name: 'Alex Kladov (matklad)',
    kind: 'engineer',
    leaning: 'experience',
    topics: ['testing', 'ci', 'performance', 'design'],
    principles: [
      {
        id: 'kladov-features-over-code',
        text: 'Tests work at the boundary users see, and would survive a rewrite of everything behind it.',
        source: howToTest,
      },
      {
        id: 'kladov-one-check-function',
        text: 'Similar tests reach the API through one shared function, so a new signature is one edit.',
        source: howToTest,
      },
      {
        id: 'kladov-cheap-new-tests',
        text: 'Adding a case takes little more than writing down an input and its expected result.',
        source: howToTest,
      },
      {
        id: 'kladov-io-at-the-edge',
        text: 'Computation is kept apart from input and output, so that it can be tested quickly.',
        source: howToTest,
      },
      {
        id: 'kladov-slow-tests-in-ci',
        text: 'Slow tests are skipped at run time by default, always compiled, and run in CI.',
        source: howToTest,
      },
    ],
  },
  {
    id: 'dodds',
    name: 'Kent C. Dodds',
    kind: 'engineer',
    leaning: 'experience',
    topics: ['testing', 'frontend', 'accessibility'],
    principles: [
      {
        id: 'dodds-query-like-a-user',
        text: 'A UI test finds elements by role and visible text in preference to test ids or CSS selectors.',
        source: testingLibraryMistakes,
      },
      {
        id: 'dodds-realistic-events',
        text: 'A test drives the UI with the whole sequence of events that a person would cause.',
        source: testingLibraryMistakes,
      },
      {
        id: 'dodds-semantic-html-first',
        text: 'ARIA attributes appear only where a native element cannot express the meaning.',
        source: testingLibraryMistakes,
      },
      {
        id: 'dodds-telling-assertions',
        text: 'An assertion is specific enough that its failure message describes the problem.',
        source: testingLibraryMistakes,
      },
      {
        id: 'dodds-heed-warnings',
        text: 'A warning about an unexpected update in a test is investigated instead of silenced.',
        source: testingLibraryMistakes,
      },
    ],
  },
  {
    id: 'sanfilippo',
    name: 'Salvatore Sanfilippo',
    kind: 'engineer',
    leaning: 'experience',
    topics: ['performance', 'storage', 'design', 'dependencies', 'concurrency'],
    principles: [
      {
        id: 'sanfilippo-fight-complexity',
        text: 'A minor feature does not justify a large amount of code.',
        source: redisManifesto,
      },
      {
        id: 'sanfilippo-cost-is-contract',
        text: 'The time and memory an operation takes are part of its definition, and plain to its caller.',
        source: redisManifesto,
      },
      {
        id: 'sanfilippo-only-needed-layers',
        text: 'Abstraction layers are kept to the necessary few, so that performance stays predictable.',
        source: redisManifesto,
      },
      {
        id: 'sanfilippo-self-contained-libraries',
        text: 'Outside code is brought in only when it is needed and stands on its own.',
        source: redisManifesto,
      },
      {
        id: 'sanfilippo-share-nothing',
        text: 'Independent instances are preferred to threads working on common state.',
        source: redisManifesto,
      },
      {
        id: 'sanfilippo-expose-trade-offs',
        text: 'An API admits what it cannot do in every case instead of pretending that it always works.',
        source: redisManifesto,
      },
    ],
  },
  {
    id: 'procida',
    name: 'Daniele Procida',
    kind: 'product',
    leaning: 'rigour',
    topics: ['docs', 'api'],
    principles: [
      {
        id: 'procida-keep-kinds-apart',
        text: 'A piece of documentation is a lesson, a how-to, reference or explanation, and not a blend.',
        source: diataxis,
      },
      {
        id: 'procida-tutorials-succeed',
        text: 'A tutorial carries a beginner safely to a result, linking to theory instead of stopping for it.',
        source: diataxis,
      },
      {
        id: 'procida-how-to-serves-a-goal',
        text: 'A how-to gives a capable reader the steps to finish one real task.',
        source: diataxis,
      },
      {
        id: 'procida-reference-is-factual',
        text: 'Reference material is correct, leaves nothing out and carries no opinion.',
        source: diataxis,
      },
      {
        id: 'procida-reference-mirrors-product',
        text: 'Reference is organised the same way as the thing it documents.',
        source: diataxis,
      },
    ],
  },
  {
    id: 'shneiderman',
    name: 'Ben Shneiderman',
    kind: 'product',
    leaning: 'experience',
    topics: ['frontend', 'cli', 'design', 'errors'],
    principles: [
      {
        id: 'shneiderman-consistency',
        text: 'Like tasks take like steps, and prompts, menus and help all use the same terms.',
        source: goldenRules,
      },
      {
        id: 'shneiderman-shortcuts',
        text: 'Someone who does a task often has a faster way to do it.',
        source: goldenRules,
      },
      {
        id: 'shneiderman-proportionate-feedback',
        text: 'Each action gets a response, slight for routine ones and prominent for weighty ones.',
        source: goldenRules,
      },
      {
        id: 'shneiderman-closure',
        text: 'A task of several steps ends with a clear sign that it is finished.',
        source: goldenRules,
      },
      {
        id: 'shneiderman-reversibility',
        text: 'What a person has just done can be undone with little effort.',
        source: goldenRules,
      },
      {
        id: 'shneiderman-user-in-control',
        text: 'The person starts the actions, and the system follows their lead.',
        source: goldenRules,
      },
    ],
  },
  {
    id: 'norman',
    name: 'Don Norman',
    kind: 'product',
    leaning: 'experience',
    topics: ['errors', 'frontend', 'cli', 'design'],
    principles: [
      {
        id: 'norman-blame-the-design',
        text: 'A mistake that people make is treated as a fault in the design, and fixed there.',
        source: errorMessages,
      },
      {
        id: 'norman-collaborate',
        text: 'When input is a problem, the system helps the person onward instead of scolding them.',
        source: errorMessages,
      },
      {
        id: 'norman-preserve-work',
        text: 'An error does not discard what someone has entered or make them do it again.',
        source: errorMessages,
      },
      {
        id: 'norman-tolerate-imprecision',
        text: "People are not made to supply exact formats and details for the machine's convenience.",
        source: errorMessages,
      },
      {
        id: 'norman-no-vigilance',
        text: 'Success does not rest on a person watching something tedious for a long time.',
        source: errorMessages,
      },
    ],
  },
  {
    id: 'rams',
    name: 'Dieter Rams',
    kind: 'product',
    leaning: 'rigour',
    topics: ['design', 'frontend', 'docs'],
    principles: [
      {
        id: 'rams-useful',
        text: 'Each addition serves what the product is used for, and none gets in the way of that.',
        source: goodDesign,
      },
      {
        id: 'rams-understandable',
        text: 'A person can tell what a feature does from the feature itself, without instructions.',
        source: goodDesign,
      },
      {
        id: 'rams-unobtrusive',
        text: 'The product stays in the background, with nothing there only for show.',
        source: goodDesign,
      },
      {
        id: 'rams-honest',
        text: 'The product claims no ability or guarantee beyond what it delivers.',
        source: goodDesign,
      },
      {
        id: 'rams-thorough',
        text: 'Even small details reflect a decision, and none is an accident.',
        source: goodDesign,
      },
    ],
  },
];
