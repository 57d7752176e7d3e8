// Writes the ids of the ticked findings into the commands, and copies a command.

import { quoteForShell } from '../../../../platform/args.ts';
import { all, one } from './select.ts';

/** Returns the function that brings the commands up to date. */
export function setUpCommands(cards: HTMLElement[]): () => void {
  const panel = one('#commands');
  const worker = one<HTMLSelectElement>('#worker');
  const reason = one<HTMLInputElement>('#reason');
  const findings = cards.flatMap((card) => all<HTMLInputElement>('.tick', card).map((tick) => ({ card, tick })));

  function update() {
    const ticked = findings.filter(({ tick }) => tick.checked);
    const hidden = ticked.filter(({ card }) => card.hidden).length;
    // Only a finding whose id needs no quoting has a box to tick.
    const ids = [...new Set(ticked.map(({ tick }) => tick.value))];
    const blanks: Record<string, string> = {
      ids: ids.join(' '),
      'id-list': ids.join(','),
      worker: worker.value,
      reason: reason.value.trim() ? quoteForShell(reason.value.trim()) : '"..."',
    };
    for (const blank of all('[data-blank]', panel)) blank.textContent = blanks[blank.dataset.blank ?? ''] ?? '';
    for (const button of all('.command button', panel)) button.textContent = 'Copy';
    one('#ticked').textContent = `${ticked.length} ticked${hidden > 0 ? `, ${hidden} hidden by the filters` : ''}`;
    panel.hidden = ticked.length === 0;
  }

  document.addEventListener('input', update);
  one('#tick-shown').addEventListener('click', () => {
    for (const { card, tick } of findings) tick.checked ||= !card.hidden;
    update();
  });
  one('#untick').addEventListener('click', () => {
    for (const { tick } of findings) tick.checked = false;
    update();
  });
  for (const command of all('.command', panel)) {
    const button = one('button', command);
    button.addEventListener('click', () => void copy(one('code', command), button));
  }
  return update;
}

async function copy(code: HTMLElement, button: HTMLElement): Promise<void> {
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = 'Copied';
  } catch {
    // A page that is served without TLS, or in a frame, may not write to the clipboard.
    getSelection()?.selectAllChildren(code);
    button.textContent = 'Selected';
  }
}
