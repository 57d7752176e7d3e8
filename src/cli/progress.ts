// Shows a review's progress on stderr: a live line for each reviewer on a terminal, and elsewhere a plain line for each
// event. Each reviewer's findings are shown as soon as it answers.

import { SILENT_LOGGER } from '../platform/log.ts';
import { screenOf } from '../platform/terminal.ts';
import { clip, printableLine } from '../platform/text.ts';
import { placeOf } from '../report/formats/wording.ts';
import { describeEvent, type ReviewEvent, type ReviewListener } from '../reviewers/events.ts';
import type { CommandContext } from './command.ts';
import { Terminal } from './terminal.ts';

export type Progress = { onEvent: ReviewListener; say: (line: string) => void; end: () => void };

// An agent may end a shell command that prints nothing for a while. gemini does so after five minutes.
const HEARTBEAT_MS = 60_000;

export async function createProgress({ terminal, log }: CommandContext, quiet = false): Promise<Progress> {
  if (quiet) return { onEvent() {}, say() {}, end() {} };
  const { say, host } = terminal;
  // Redrawing would overwrite the lines of the verbose log.
  if (log === SILENT_LOGGER && host.stderr.isTTY && host.env.TERM !== 'dumb') return liveProgress(terminal);
  return plainProgress(say, HEARTBEAT_MS);
}

/** Writes a line for each event, and another whenever there has been none for `heartbeatMs`. */
export function plainProgress(write: (line: string) => void, heartbeatMs: number): Progress {
  const started = Date.now();
  let heartbeat: NodeJS.Timeout | undefined;
  const end = () => clearTimeout(heartbeat);
  const say = (line: string) => {
    write(line);
    end();
    heartbeat = setTimeout(
      () => say(`still working after ${Math.round((Date.now() - started) / 1000)} s`),
      heartbeatMs,
    );
    heartbeat.unref();
  };
  const onEvent = (event: ReviewEvent) => {
    const line = describeEvent(event);
    if (line) say(line);
    for (const finding of findingLines(event)) say(finding);
  };
  return { onEvent, say, end };
}

const MAX_FINDING_LINES = 10;

function findingLines(event: ReviewEvent): string[] {
  if (event.type !== 'finished' || !event.findings) return [];
  const { reviewer, findings } = event;
  const lines = findings
    .slice(0, MAX_FINDING_LINES)
    .map(
      (finding) =>
        `${reviewer} found: ${finding.severity}: ${clip(finding.claim, 300)}${finding.file && ` (${clip(placeOf(finding), 200)})`}`,
    );
  return findings.length > lines.length
    ? [...lines, `${reviewer} found ${findings.length - lines.length} more`]
    : lines;
}

type Row = { seats: number; finished: number; since?: number; seconds: number; failure?: string };

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

async function liveProgress({ say, host: { env, stderr } }: Terminal): Promise<Progress> {
  // A hidden cursor would stay hidden after a SIGKILL.
  const update = (await import('log-update')).createLogUpdate(stderr, { showCursor: true });
  const { paint, width } = screenOf(env, stderr);
  const rows = new Map<string, Row>();
  let timer: NodeJS.Timeout | undefined;

  const lineOf = ([name, { seats, finished, since, seconds, failure }]: [string, Row]) => {
    const busy = finished < seats;
    const mark = busy
      ? paint('cyan', SPINNER.charAt((Date.now() / 100) % SPINNER.length))
      : failure
        ? paint('red', '✗')
        : paint('green', '✓');
    const doing = since === undefined ? 'waiting' : `working, ${Math.round((Date.now() - since) / 1000)} s`;
    const state = busy
      ? doing + (seats > 1 ? `, ${finished} of ${seats} done` : '')
      : (failure ?? (since === undefined ? 'its earlier answer still holds' : `answered in ${seconds} s`));
    const label = name.padEnd(Math.max(...[...rows.keys()].map(({ length }) => length)));
    return `  ${mark} ${clip(`${label}  ${printableLine(state)}`, width - 5)}`;
  };
  const draw = () => update([...rows].map(lineOf).join('\n'));
  const end = () => {
    clearInterval(timer);
    timer = undefined;
    if (rows.size > 0) draw();
    update.done();
    rows.clear();
  };
  const announce = (line: string | undefined) => {
    end();
    if (line) say(line);
  };

  return {
    end,
    say: announce,
    onEvent(event) {
      if (!('reviewer' in event)) return announce(describeEvent(event));
      const row = rows.get(event.reviewer) ?? { seats: 0, finished: 0, seconds: 0 };
      rows.set(event.reviewer, row);
      if (event.type === 'queued') row.seats++;
      if (event.type === 'started') row.since ??= Date.now();
      if (event.type === 'finished') {
        row.finished++;
        row.seconds = Math.max(row.seconds, event.seconds);
        if (event.status !== 'ok') row.failure ??= `${event.status}: ${event.reason}`;
      }
      // These lines go above the ones that are redrawn, and stay.
      const lines = findingLines(event);
      if (lines.length > 0) update.clear();
      for (const line of lines) say(line);
      timer ??= setInterval(draw, 100).unref();
    },
  };
}
