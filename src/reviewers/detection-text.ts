// Lays out what `detect` and `doctor` found as text.

import { backendNamed } from '../../backends/index.ts';
import type { Detection, Login } from '../../schemas/detection.ts';
import { table } from '../platform/terminal.ts';
import { printableLine } from '../platform/text.ts';

export function detectionText({ backends }: Detection): string {
  const rows = backends.map(({ name, path, available, version, logged_in, login, is_self }) => [
    is_self ? `${name} (the caller)` : name,
    available ? versionNumber(version) : path ? 'broken' : 'not installed',
    !available ? '' : logged_in === false ? 'not logged in' : describeLogin(login),
  ]);
  const notes = backends.flatMap(({ name, path, available, reason, logged_in, billing, caveat, install }) => {
    const { login, install: reinstall } = backendNamed(name) ?? {};
    const remarks = available
      ? [logged_in === false && `to log in, ${login}`, billing, caveat]
      : [path ? `${reason}; ${reinstall}` : `to install it: ${install}`];
    return remarks.filter(Boolean).map((remark) => `${name}: ${remark}`);
  });
  return tableWithNotes([['CLI', 'version', 'login'], ...rows], notes);
}

export const versionNumber = (version: string | null) => /\d+(\.\d+)+/.exec(version ?? '')?.[0] ?? '-';

export function describeLogin(login: Login | null): string {
  if (!login) return 'unknown';
  return `${login.kind === 'api_key' ? 'API key' : login.kind} (${login.variable ?? login.name})`;
}

/** Every cell and note may hold a CLI's own text. */
export const tableWithNotes = (rows: string[][], notes: string[]) =>
  [table(rows.map((row) => row.map(printableLine))), notes.map((note) => `${printableLine(note)}\n`).join('')]
    .filter(Boolean)
    .join('\n');
