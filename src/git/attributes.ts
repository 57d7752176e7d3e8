// Reads git attributes, such as `filter` and `linguist-generated`.
import { type Git, nulSeparated } from './git.ts';

/** One attribute's value for each of the paths. With `index`, only the attributes in that index file count. */
export async function readAttribute(git: Git, name: string, paths: string[], index?: string): Promise<string[]> {
  const listed = await git.list(['check-attr', ...(index ? ['--cached'] : []), '-z', '--stdin', name], {
    env: index ? { GIT_INDEX_FILE: index } : {},
    input: nulSeparated(paths),
  });
  // Git prints the path, the attribute and the value for each.
  return paths.map((_, position) => listed[position * 3 + 2] ?? '');
}
