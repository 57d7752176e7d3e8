import type { Preparation, Site } from '../../backends/backend.ts';
import { deadline } from '../platform/deadline.ts';
import { messageOf } from '../platform/errors.ts';
import { run } from '../platform/process.ts';
import { PROBE_MS, versionIn } from './detect.ts';
import type { Reviewer } from './select.ts';

export type Probes = { version: Promise<string | null>; preparation: Promise<Preparation> };

/** Asks a CLI about itself, without a model call. A seat waits for the preparation, but not for the version. */
export function startProbes({ backend }: Reviewer, site: Site, until: AbortSignal): Probes {
  const start = (args: string[]) =>
    run(site.executable, args, { cwd: site.cwd, env: site.env, signal: deadline(PROBE_MS, until) });
  const probe = async (args: string[]) => {
    const { exit, stdout, stderr } = await start(args);
    return { exit, stderr, stdout: stdout.toString() };
  };
  return {
    version: backend.versionless ? Promise.resolve(null) : start(['--version']).then(versionIn),
    preparation: (backend.prepare?.(site, probe) ?? Promise.resolve({})).catch((error: unknown) => ({
      refusal: `it could not be checked: ${messageOf(error)}`,
    })),
  };
}
