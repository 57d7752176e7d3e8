import { toJson } from '../../platform/terminal.ts';
import { detect } from '../../reviewers/detect.ts';
import { print } from '../io.ts';

export const printDetection = async ({ self }: { self?: string }, signal: AbortSignal) =>
  print(toJson(await detect({ self, signal })));
