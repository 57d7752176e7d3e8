// Renders the commands for the findings that the reader ticks. browser/commands.ts fills in their blanks.

import { backends } from '../../../../backends/index.ts';
import type { Report } from '../../../../schemas/report.ts';
import { isPlainId } from './links.ts';
import { type Content, element } from './markup.ts';
import { button, muted } from './widgets.ts';

/** A command is hidden while one of its blanks has no value. `id` has one if a single finding is ticked. */
const blank = (name: 'id' | 'ids' | 'id-list' | 'ids-with-suggestion' | 'worker' | 'reason' | 'question') =>
  element('span', { 'data-blank': name });

const SANDBOX_PROGRAMS = ['bwrap', 'docker', 'podman'];

const EDITORS = backends.filter(({ access }) => access.includes('edit'));

/** Which commands can work depends on whether these are installed. */
export const PROGRAMS = [...SANDBOX_PROGRAMS, ...EDITORS.map(({ command: program }) => program)];

/** The review has to be saved on this machine, under an id that is plain. */
export function commandPanel(report: Report, installed: string[]): Content {
  const { run_id = '', change } = report;
  const field = (id: string, label: string) =>
    element('input', { id, type: 'text', placeholder: label, 'aria-label': label });
  return element(
    'section',
    { id: 'commands', 'aria-label': 'Commands for the ticked findings', tabindex: -1, hidden: true },
    element(
      'div',
      { class: 'heading' },
      element('b', { id: 'ticked', role: 'status' }),
      button('untick', 'Untick all'),
    ),
    command('Read', ['findings show ', blank('id')], muted('in the terminal')),
    command('Ask', ['findings ask ', blank('id'), ' -- ', blank('question')], field('question', 'Question')),
    command('Apply', ['findings apply ', blank('ids-with-suggestion')], muted('the suggestions')),
    SANDBOX_PROGRAMS.some((program) => installed.includes(program)) &&
      command('Prove', ['findings prove ', blank('ids')], muted('with a test')),
    fixCommand(report, installed),
    command('Dismiss', ['findings dismiss ', blank('ids'), ' --reason ', blank('reason')], field('reason', 'Reason')),
    change?.pull_request &&
      command('Post', [`show ${run_id} --only `, blank('id-list'), ' --post'], muted('on the pull request')),
  );
}

/** `fix` works only on the user's own code, and a worker's vendor cannot review its edit. */
function fixCommand({ target, change, self, reviewers }: Report, installed: string[]): Content {
  const workers = EDITORS.filter(
    ({ command: program, vendor }) =>
      installed.includes(program) && reviewers.some((one) => one.status === 'ok' && one.vendor !== vendor),
  ).map(({ name }) => name);
  if (!change || workers.length === 0 || (target !== 'branch' && target !== 'worktree')) return undefined;
  const answered = reviewers.filter(({ status }) => status === 'ok').map(({ name }) => name);
  const preferred = [self, ...answered].find((name) => workers.some((worker) => worker === name));
  const { given_base: given, base } = change;
  const baseName = given && (/^\w[\w./-]*$/.test(given) ? given : base && isPlainId(base) && base);
  const flags = `${target === 'worktree' ? ' --target worktree' : ''}${baseName ? ` --base ${baseName}` : ''}`;
  return command(
    'Fix',
    ['fix --only ', blank('id-list'), ' --worker ', blank('worker'), flags],
    element(
      'select',
      { id: 'worker', 'aria-label': 'Worker' },
      workers.map((name) => element('option', { selected: name === preferred }, name)),
    ),
  );
}

const command = (name: string, args: Content, option: Content) =>
  element(
    'div',
    { class: 'command', role: 'group', 'aria-label': name },
    element('b', {}, name),
    option,
    element('code', { tabindex: 0 }, 'adversarial-review ', args),
    element('button', { type: 'button', 'aria-live': 'polite' }, 'Copy'),
  );
