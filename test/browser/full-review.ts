// One review that uses every part of the HTML page.
import { fileOf, findingOf, readBy, reviewerOf, reviewOf, unread } from './samples.ts';

const USERS = [
  ' def find_user(id, default=None):',
  '     user = db.get(id)',
  '-    if user is None:',
  '-        raise UserNotFound(id)',
  '-    return user',
  '+    return user or default',
  ' ',
  ' def page(users, size=20):',
  '-    return users[:size]  # The first page.',
  '+    return users[:size + 1]  # The first page.',
];

const proved = findingOf(
  'proved',
  {
    claim: '`find_user` no longer raises UserNotFound for a missing user',
    reviewers: ['codex', 'claude'],
    excerpt: { start: 11, lines: ['    user = db.get(id)', '    return user or default'] },
    related: [
      { file: 'src/api.py', line: 41 },
      { file: 'src/elsewhere.py', line: 9 },
    ],
    suggestion: {
      file: 'src/users.py',
      line: 11,
      before: '    user = db.get(id)\n    return user or default',
      after: '    user = db.get(id)\n    if user is None:\n        raise UserNotFound(id)\n    return user',
    },
    verification: { result: 'confirmed', by: 'grok', reason: 'The handler catches it.', independent: true },
    proof: {
      result: 'reproduced',
      by: 'codex',
      test: {
        path: 'test_missing.py',
        content: 'def test_missing():\n    with raises(UserNotFound):\n        find_user(7)\n',
      },
      command: ['pytest', '-k', 'missing user'],
      runs: [
        { on: 'head', exit: 1, output: 'E   Failed: DID NOT RAISE UserNotFound\n1 failed in 0.02s' },
        { on: 'patched', exit: 0, output: '1 passed in 0.01s' },
        { on: 'broken', exit: 2, output: 'SyntaxError' },
      ],
      patch:
        '--- a/src/users.py\n+++ b/src/users.py\n@@ -12 +12 @@\n-    return user or default\n+    return must_exist(user)\n',
    },
    grouped_by: 'grok',
    state: 'open',
    rounds: 2,
  },
  'Callers that catch `UserNotFound` now get None and fail later:\n```python\nfind_user(7).name\n```',
);
Object.assign(proved.reports[1] ?? {}, {
  severity: 'medium',
  line: 10,
  claim: 'A missing user now yields the default',
  evidence: 'The default is None.',
  note: 'Raised in two rounds.',
  citation: {
    persona: 'the Zen of Python',
    text: 'Errors should never pass silently',
    url: 'https://example.com/zen',
    unverified: true,
  },
});

const deleted = findingOf('deleted', {
  severity: 'critical',
  side: 'old',
  line: 13,
  excerpt: { start: 13, lines: ['        raise UserNotFound(id)'] },
  verification: { result: 'disputed', by: 'codex', reason: 'It is kept.', independent: false, quote: 'db.get(id)' },
});
Object.assign(deleted.reports[0] ?? {}, { test: 'assert find_user(7) is None' });

const outside = { location: 'unchanged', in_diff: false, file: 'src/api.py' } as const;
const nowhere = { line: null, in_diff: false };

const FINDINGS = [
  deleted,
  proved,
  findingOf('outside', {
    ...outside,
    severity: 'medium',
    reviewers: ['claude'],
    line: 41,
    excerpt: { start: 40, lines: ['try:', '    user = find_user(id)', 'except UserNotFound:'] },
    proof: {
      result: 'inconclusive',
      reason: 'it timed out',
      by: 'codex',
      runs: [{ on: 'head', exit: null, output: '' }],
    },
  }),
  findingOf('general', { ...nowhere, severity: 'medium', file: '', location: 'none' }),
  findingOf('whole-file', { ...nowhere, severity: 'low', file: 'web/list.ts', reviewers: ['claude'] }),
  findingOf('missing', { ...nowhere, severity: 'low', file: 'src/ghost.py', location: 'not_found' }),
  findingOf('earlier', {
    ...outside,
    severity: 'low',
    preexisting: true,
    line: 42,
    excerpt: { start: 41, lines: ['    user = find_user(id)', 'except UserNotFound:', '    pass'] },
  }),
];

export const PRIVATE_REASON = 'a private note';

export const FULL_REVIEW = reviewOf(
  [
    fileOf('src/users.py', USERS, 10),
    {
      ...fileOf('web/list.ts', [
        '-export const size: number = 20;',
        '+export const size: number = limit("page");',
        '\\ No newline at end of file',
      ]),
      status: 'renamed',
      oldPath: 'web/page.ts',
    },
    { ...fileOf('tools/run.bin', []), status: 'added' },
    fileOf('logo.png', []),
    fileOf('package-lock.json', ['-{ "version": 1 }', '+{ "version": 2 }']),
  ],
  FINDINGS,
  {
    target: 'pr:128',
    run_id: 'run-1',
    self: 'claude',
    change: {
      base: '1a2b3c4d5e',
      head: '6f7a8b9c0d',
      digest: 'digest',
      added: 4,
      removed: 6,
      pull_request: { host: null, repo: 'example/shop', number: 128 },
    },
    reviewers: [
      reviewerOf('codex', {
        model: 'model-one',
        calls: 2,
        usage: { input_tokens: 52_000, output_tokens: 1800, cost_usd: 0.21 },
        checked: ['every caller of `find_user`'],
      }),
      reviewerOf('claude', { seconds: 63, calls: 1 }),
      reviewerOf('gemini', { status: 'timeout', cause: 'timeout', reason: 'no answer in 600 s', seconds: 600 }),
    ],
    coverage: [
      readBy('src/users.py'),
      { ...readBy('web/list.ts', ['claude']), pieces: [['codex', 'claude'], ['claude']] },
      unread('tools/run.bin', 'binary'),
      unread('logo.png', 'media'),
      { ...readBy('package-lock.json'), kind: 'lockfile' },
    ],
    set_aside: [
      { ...findingOf('refuted', { excerpt: proved.excerpt }), why: 'refuted', reason: 'grok: the caller checks it' },
      { ...findingOf('dismissed'), why: 'dismissed', reason: PRIVATE_REASON },
    ],
    warnings: ['a secret was masked in src/users.py'],
    framing_notes: [{ reviewer: 'claude', role: 'architect', text: 'Should a lookup have a default at all?' }],
    guidelines: ['REVIEW.md'],
  },
);
