// Renders the commands for the findings that the reader ticks. browser/commands.ts fills in their blanks.

import { backends } from '../../../../backends/index.ts';
import type { Report } from '../../../../schemas/report.ts';
import { isPlainId } from './links.ts';
import { type Content, element } from './markup.ts';
import { button, muted } from './widgets.ts';

const blank = (name: 'ids' | 'id-list' | 'worker' | 'reason') => element('span', { 'data-blank': name });

export function commandPanel({ run_id, change, self, reviewers }: Report): Content {
  const savedAs = run_id !== undefined && isPlainId(run_id) ? run_id : undefined;
  const editors = backends.filter(({ access }) => access.includes('edit')).map(({ name }) => name);
  // The CLIs that took part in the review are the ones known to be installed.
  const installed = [self, ...reviewers.filter(({ status }) => status === 'ok').map(({ name }) => name)];
  const preferred = installed.find((name) => editors.some((editor) => editor === name));
  const workers = editors.map((name) => element('option', { selected: name === preferred }, name));
  return element(
    'section',
    { id: 'commands', 'aria-label': 'Commands for the ticked findings', tabindex: -1, hidden: true },
    element(
      'div',
      { class: 'heading' },
      element('b', { id: 'ticked', role: 'status' }),
      button('untick', 'Untick all'),
    ),
    change?.pull_request &&
      command(
        'Post',
        [`show ${savedAs ?? 'REPORT.json'} --only `, blank('id-list'), ' --post'],
        muted(savedAs ? 'on the pull request' : 'with your JSON report as REPORT.json'),
      ),
    command(
      'Fix',
      ['fix --only ', blank('id-list'), ' --worker ', blank('worker')],
      element('select', { id: 'worker', 'aria-label': 'Worker' }, workers),
    ),
    command(
      'Dismiss',
      ['findings dismiss ', blank('ids'), ' --reason ', blank('reason')],
      element('input', { id: 'reason', type: 'text', placeholder: 'Reason', 'aria-label': 'Reason' }),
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
