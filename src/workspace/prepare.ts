import type { Source } from '../change/change.ts';
import { type Locate, locator } from '../findings/locate.ts';
import type { Intake } from '../intake.ts';
import { takeSnapshot } from './snapshot.ts';

export type Exhibit = Awaited<ReturnType<typeof exhibit>>;

/** Lays out what reviewers may see: the snapshot, the diff (or what was added after `reviewed`) and the description. */
export async function exhibit({ workspace, warnings }: Source, taken: Intake, reviewed?: string) {
  const { change, settings } = taken;
  const [snapshot, masking, increment = []] = await Promise.all([
    takeSnapshot(workspace, change.files.length > 0 ? change : { ...change, tree: null }),
    settings.secrets === 'mask' ? import('./masking.ts') : undefined,
    reviewed === undefined ? undefined : change.since?.(reviewed),
  ]);
  const unmasked = [change.files, increment];
  const [whole = [], added = []] = (await masking?.maskChange(snapshot, unmasked, warnings))?.lists ?? unmasked;

  const [inWhole, inAdded] = [locator(snapshot, whole), locator(snapshot, added)];
  // A line that one round added and the next deleted is in the later diff only.
  const locate: Locate = (pointer) => {
    const place = inWhole(pointer);
    return place.location === 'not_found' && added.length > 0 ? { ...inAdded(pointer), in_diff: false } : place;
  };
  const description = settings.blind
    ? undefined
    : ((await masking?.maskDescription(taken.description, warnings)) ?? taken.description);
  const since = added.length > 0 && whole.length > 0 ? reviewed : undefined;
  return { snapshot, locate, description, since, files: taken.sort(since ? added : whole) };
}
