// Renders a report in the format that `--format` names. A new format is added here.
import type { Format } from '../../../schemas/choices.ts';
import type { Report } from '../../../schemas/report.ts';
import { type Screen, toJson } from '../../platform/terminal.ts';

type Renderer = (report: Report, screen: Screen) => string;

// A format's code, and any library that it needs, is loaded only when that format is used.
const RENDERERS: Record<Format, () => Promise<Renderer>> = {
  json: async () => toJson,
  text: async () => (await import('./text.ts')).toText,
  markdown: async () => (await import('./markdown.ts')).toMarkdown,
  sarif: async () => (await import('./sarif.ts')).toSarif,
};

export const renderReport = async (report: Report, format: Format, screen: Screen) =>
  (await RENDERERS[format]())(report, screen);
