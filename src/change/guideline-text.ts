// Reads what a file of guidelines says about itself: which paths it is for, and which other files it imports.

import { at } from '../platform/json.ts';
import { parseYaml } from '../platform/yaml.ts';

/** Copilot names the paths under `applyTo`, and claude under `paths`. If they cannot be read, the file is for all paths. */
export async function readScope(whole: string): Promise<{ text: string; paths?: string[] }> {
  const [, header, text = ''] = /^--- *\n([^]*?)\n--- *(?:\n|$)([^]*)/.exec(whole) ?? [];
  const keys = header && (await parseYaml(header, '').catch(() => undefined));
  const given = at(keys, 'applyTo') ?? at(keys, 'paths');
  // Commas separate globs, except within braces.
  const paths = [given].flat().flatMap((one) => (typeof one === 'string' ? one.split(/,(?![^{]*\})/) : []));
  const globs = paths.map((glob) => glob.trim()).filter(Boolean);
  return globs.length > 0 ? { text: text.trim(), paths: globs } : { text: whole };
}

/** As for claude and gemini, an `@` and a relative path outside code is an import. One that names no file is only text. */
export const importsIn = (text: string): string[] =>
  Array.from(text.replace(/```[^]*?```|`[^`\n]*`/g, '').matchAll(/(?<=^|[\s(])@(?![~/])(\S+)/g), ([, path = '']) =>
    path.replace(/[.,;:!?)]+$/, ''),
  );
