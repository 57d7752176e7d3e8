import { join } from 'node:path';
import type { Envelope, Output, Probed, Site } from '../../backends/backend.ts';
import { forModel } from '../../schemas/reply.ts';
import type { Outcome } from '../../schemas/report.ts';
import { messageOf } from '../platform/errors.ts';
import { OUTPUT_LIMIT, run } from '../platform/process.ts';
import { readText, size } from '../platform/read-text.ts';
import { writeFiles } from '../platform/temp-folder.ts';
import { classify, failed, stopped } from './failure.ts';
import type { Seat } from './seat.ts';

/** Where one call takes place. `folder` is its own. */
export type CallSite = Site & { folder: string; probed: Probed };

type Question = Pick<Seat<unknown>, 'reviewer' | 'brief' | 'schema'>;

/** Exactly what a call would start and send. */
export function planCall({ reviewer, brief: plain, schema: shape }: Question, site: CallSite) {
  const { backend, model, effort } = reviewer;
  const brief = (backend.escaping?.escape(plain) ?? plain) + (backend.notice ? `\n${backend.notice}\n` : '');
  const [briefFile, schemaFile, schema] = [
    join(site.folder, 'brief.md'),
    join(site.folder, 'schema.json'),
    forModel(shape),
  ];
  const seatSite = {
    ...site,
    brief,
    briefFile,
    schema,
    schemaFile,
    model,
    effort: backend.takesEffort ? effort : undefined,
  };
  const invocation = backend.invoke(seatSite, site.probed);
  return { ...invocation, brief, files: { [briefFile]: brief, [schemaFile]: schema, ...invocation.files } };
}

export type Call = Omit<Envelope, 'error'> & { failure?: Outcome; raw: string };

/** Starts the CLI once. Whatever it does comes back as a value. */
export async function call(
  question: Question,
  site: CallSite,
  signal: AbortSignal,
  version: Promise<string | null>,
): Promise<Call> {
  const { reviewer } = question;
  const { backend } = reviewer;
  const failure = (outcome: Outcome): Call => ({ text: '', raw: '', failure: outcome });
  try {
    const { args, env, stdin, files, resultFile } = planCall(question, site);
    await writeFiles(site.folder, files);
    const result = await run(site.executable, args, {
      cwd: site.cwd,
      env: { ...site.env, ...env },
      input: stdin,
      signal,
    });
    if (result.ending === 'stopped') return failure(stopped(signal, true));
    if (result.ending === 'overflowed')
      return failure(failed('output_limit', `it printed more than ${size(OUTPUT_LIMIT)} and was stopped; try again`));
    if (result.ending === 'unstarted') {
      return failure({
        status: 'unavailable',
        cause: 'not_installed',
        reason: `cannot execute: ${result.stderr}; ${backend.install}`,
      });
    }

    const file = resultFile && (await readText(resultFile, OUTPUT_LIMIT, 'its answer').catch(() => undefined));
    const output = { exit: result.exit, stdout: result.stdout.toString(), stderr: result.stderr, file };
    const { error = exitError(output), text: escaped, ...spent } = backend.read(output);
    const text = backend.escaping?.unescape(escaped) ?? escaped;
    const raw = text || output.stderr || output.stdout;
    return { text, raw, ...spent, failure: error === undefined ? undefined : classify(error, reviewer, await version) };
  } catch (error) {
    return failure(failed('crashed', `its call could not be made or read: ${messageOf(error)}`));
  }
}

function exitError({ exit, stdout, stderr }: Output): string | undefined {
  if (exit === 0) return undefined;
  // A CLI's complaint comes before its usage text, but after any logging.
  const said = stderr.trim() || stdout.trim();
  const complaint = /^\W{0,12}(error|fatal)\b/im.exec(said)?.index ?? 0;
  return `${exit === null ? 'killed by a signal' : `exit ${exit}`}: ${said.slice(complaint, complaint + 600) || 'no output'}`;
}
