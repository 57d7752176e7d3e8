// The progress events that a review sends to `onEvent`.
import type { Proof } from '../../schemas/proof.ts';
import type { Finding, Outcome, Report } from '../../schemas/report.ts';
import { clip, plural } from '../platform/text.ts';

/** A finding as one reviewer gave it. It has not been located, merged or checked, so it has no id. */
export type FindingPreview = Pick<Finding, 'severity' | 'claim' | 'file' | 'line'>;

export type ReviewEvent =
  /**
   * Comes before the change is sent. `folder` is the reviewers' working directory. Those under `reused` are sent nothing,
   * because their replies to an earlier run still hold.
   */
  | { type: 'recipients'; reviewers: string[]; reused?: string[]; files: number; folder: string }
  | { type: 'queued'; reviewer: string; seat: string }
  | { type: 'started'; reviewer: string; seat: string }
  | ({
      type: 'finished';
      reviewer: string;
      seat: string;
      seconds: number;
      reused?: boolean;
      findings?: FindingPreview[];
    } & Outcome)
  /** With `prove`, comes when a finding's test starts, and again with what it showed. */
  | { type: 'proof'; id: string; claim: string; result: 'running' | Proof['result'] }
  /** Comes before the temp folder is removed, which can take a while. */
  | { type: 'report'; report: Report };

export type ReviewListener = (event: ReviewEvent) => void;

/** An event in one line, or undefined for one that is not worth a line. */
export function describeEvent(event: ReviewEvent): string | undefined {
  if (event.type === 'queued' || event.type === 'report') return undefined;
  if (event.type === 'recipients') {
    return event.reviewers.length > 0
      ? `sending ${plural(event.files, 'changed file')} to ${event.reviewers.join(', ')}`
      : undefined;
  }
  if (event.type === 'proof') {
    const state = event.result === 'running' ? 'testing' : event.result.replace('_', ' ');
    return `${state}: ${clip(event.claim, 200)} (${event.id})`;
  }
  const who = event.seat ? `${event.reviewer} (${event.seat})` : event.reviewer;
  if (event.type === 'started') return `${who}: started`;
  if (event.reused) return `${who}: its earlier answer still holds`;
  return event.status === 'ok' ? `${who}: answered in ${event.seconds} s` : `${who}: ${event.status}: ${event.reason}`;
}
