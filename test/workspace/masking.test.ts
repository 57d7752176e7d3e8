// Each text that reviewers are given is masked on its own, so each needs a test.
import { expect, test } from 'vitest';
import { MASK } from '../../src/platform/secrets.ts';
import { maskWorkspace } from '../../src/workspace/masking.ts';
import type { Workspace } from '../../src/workspace/workspace.ts';
import { TOKEN } from '../support/fixtures.ts';
import { diffOf, type FileTexts, workspaceOf } from '../support/in-memory.ts';

const TREE = { 'a.js': `login("${TOKEN}")\n` };
const MASKED_LINE = `login("${MASK}")`;

const masked = (given: Partial<Workspace>, tree: FileTexts = TREE) =>
  maskWorkspace({ ...workspaceOf(tree, []), ...given });

test('the text of a focus is masked', async () => {
  const { focus } = await masked({ focus: [{ name: 'keys', text: `Look for ${TOKEN}` }] });
  expect(focus).toEqual([{ name: 'keys', text: `Look for ${MASK}` }]);
});

test('the diff of the new commits is masked', async () => {
  const { newCommits } = await masked({ newCommits: { commit: 'earlier', files: diffOf({}, TREE) } });
  expect(newCommits?.files[0]?.hunks).toMatchObject([{ lines: [`+${MASKED_LINE}`] }]);
});

test('the hunks that show whole functions are masked', async () => {
  const { files } = await masked({ files: diffOf({}, TREE).map((file) => ({ ...file, wideHunks: file.hunks })) });
  expect(files[0]?.wideHunks).toMatchObject([{ lines: [`+${MASKED_LINE}`] }]);
});

test('both sides of a patch that does not fit the snapshot are masked', async () => {
  const before = { 'a.js': `login("${TOKEN.replace('wWP', 'abc')}")\n` };
  const { files } = await masked({ files: diffOf(before, TREE) }, { 'a.js': 'other()\n' });
  expect(files[0]?.hunks).toMatchObject([{ lines: [`-${MASKED_LINE}`, `+${MASKED_LINE}`] }]);
});
