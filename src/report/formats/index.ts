// Renders a report in the format that `--format` names. A new format is added here.
import type { Format } from '../../../schemas/choices.ts';
import type { Report } from '../../../schemas/report.ts';
import type { SavedDiff } from '../../../schemas/saved-review.ts';
import type { Env } from '../../platform/env.ts';
import { type Screen, toJson } from '../../platform/terminal.ts';

/** A report that was read from a file may have no diff. */
type RenderOptions = { screen: Screen; diff?: SavedDiff; env?: Env };

type Renderer = (report: Report, options: RenderOptions) => string | Promise<string>;

// A format's code, and any library that it needs, is loaded only when that format is used.
const RENDERERS: Record<Format, Renderer> = {
  json: (report) => toJson(report),
  compact: async (report) => toJson((await import('./compact.ts')).toCompact(report)),
  text: async (report, { screen }) => (await import('./text.ts')).toText(report, screen),
  markdown: async (report) => (await import('./markdown.ts')).toMarkdown(report),
  html: async (report, { diff, env }) => (await import('./html/page.ts')).toHtml(report, diff, env),
  sarif: async (report) => (await import('./sarif.ts')).toSarif(report),
  codequality: async (report) => (await import('./codequality.ts')).toCodeQuality(report),
};

export const renderReport = async (report: Report, format: Format, options: RenderOptions) =>
  RENDERERS[format](report, options);
