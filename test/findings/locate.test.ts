import { expect } from 'vitest';
import { BUG, lines, test } from '../support/fixtures.ts';
import { replyText } from '../support/in-memory.ts';
import { reviewScripted } from '../support/library.ts';
import { TrackedBranch } from '../support/tracked-branch.ts';

const numbered = lines(30, (n) => `const value${n} = compute(${n});`);

test('each finding is checked against the snapshot', async ({ buggy }) => {
  buggy.git('checkout', '-q', 'main');
  buggy.commit({ 'src/calm.js': numbered, 'gone.py': 'def check_access(user):\n', 'AGENTS.md': 'be nice\n' });
  buggy.git('checkout', '-q', 'feature');
  buggy.git('rebase', '-q', 'main');
  buggy.commit({ 'gone.py': null });
  const here = { file: 'users.py', line: 3, location: 'changed' };
  const cases = (cwd: string): [object, object][] => [
    [{ line: 99 }, here],
    [{ file: 'users.py:find_user', quote: 'return user or default  # no raise' }, here],
    [
      { file: 'calm.js', quote: 'compute(9)' },
      { file: 'src/calm.js', line: 9 },
    ],
    [{ line: null, quote: '+    return user  or default' }, here],
    [{ quote: 'def find_user(...):\n  ...\n  return user or default' }, here],
    ...[`${cwd}/checkout/users.py`, 'checkout/users.py', 'b/users.py', '.\\users.py', `${buggy.repo}/users.py`].map(
      (file): [object, object] => [{ file }, here],
    ),
    [{ quote: 'raise UserNotFound(id)' }, { line: 4, side: 'old', location: 'changed' }],
    [
      { file: 'gone.py', line: 1, quote: 'def check_access' },
      { side: 'old', location: 'changed' },
    ],
    [
      { file: 'src\\calm.js', quote: 'compute(17)' },
      { file: 'src/calm.js', line: 17, location: 'unchanged', in_diff: false },
    ],
    [
      { file: 'AGENTS.md.inert', quote: 'be nice' },
      { file: 'AGENTS.md', line: 1 },
    ],
    [{ quote: 'return (user or default)' }, here],
    [{ quote: 'eval(request.body)' }, here],
    [{ file: 'users.py:2-3,10-12', line: null }, here],
    [{ file: 'app/users.py' }, here],
    [{ file: 'nope.py' }, here],
    [{ file: '', line: null }, here],
    [
      { quote: '', line: 500 },
      { ...here, line: null },
    ],
    [{ file: '', line: null, quote: '' }, { location: 'none' }],
    [{ file: 'nope.py', quote: 'eval(request.body)' }, { location: 'not_found' }],
    [
      { file: '../../../../etc/passwd', quote: 'root' },
      { location: 'not_found', excerpt: null },
    ],
  ];
  const { findings } = await reviewScripted(buggy, {}, (_, cwd) =>
    replyText(cases(cwd).map(([given], index) => ({ ...BUG, ...given, claim: `${index}` }))),
  );
  expect(findings.toSorted((a, b) => Number(a.claim) - Number(b.claim))).toMatchObject(
    cases('').map(([, place]) => place),
  );
  expect(findings.slice(-2).map(({ location }) => location)).toEqual(Array(2).fill('not_found'));
});

test('an id survives moved lines, and one mistake in two places is two findings', async () => {
  const code = `run(input)\n${lines(8, (n) => `other${n}()`)}run(input)\n`;
  const branch = new TrackedBranch({});
  const found = async (text: string, places: number[]) => {
    const answer = replyText(places.map((line) => ({ ...BUG, file: 'a.py', line, quote: 'run(input)' })));
    return (
      await branch.commit({ 'a.py': text }).review(() => answer, { reviewers: ['codex', 'claude'], track: false })
    ).findings;
  };
  const [before, after] = [await found(code, [1, 10]), await found(numbered + code, [31, 40])];
  expect(after.map(({ line, reviewers }) => [line, reviewers.length])).toEqual([
    [31, 2],
    [40, 2],
  ]);
  expect(after.map(({ id }) => id)).toEqual(before.map(({ id }) => id));
  expect(after[0]?.id).not.toBe(after[1]?.id);
});
