// Writes the ids of the ticked findings into the commands, and copies a command.

import { quoteForShell } from '../../../../platform/args.ts';
import { all, one } from './select.ts';

/** Returns the function that brings the commands up to date. */
export function setUpCommands(cards: HTMLElement[]): () => void {
  const panel = one('#commands');
  const valueOf = (id: string) => document.querySelector<HTMLInputElement>(`#${id}`)?.value.trim() ?? '';
  const findings = cards.flatMap((card) => all<HTMLInputElement>('.tick', card).map((tick) => ({ card, tick })));

  function update() {
    const ticked = findings.filter(({ tick }) => tick.checked);
    const hidden = ticked.filter(({ card }) => card.hidden).length;
    // Only a finding whose id needs no quoting has a box to tick.
    const idsOf = (some: typeof ticked) => [...new Set(some.map(({ tick }) => tick.value))];
    const ids = idsOf(ticked);
    const typed = (id: string) => (valueOf(id) ? quoteForShell(valueOf(id)) : "''");
    const blanks: Record<string, string> = {
      id: ids.length === 1 ? ids.join() : '',
      ids: ids.join(' '),
      'id-list': ids.join(','),
      'ids-with-suggestion': idsOf(ticked.filter(({ card }) => 'suggestion' in card.dataset)).join(' '),
      worker: valueOf('worker'),
      reason: typed('reason'),
      question: typed('question'),
    };
    for (const command of all('.command', panel)) {
      const own = all('[data-blank]', command);
      for (const blank of own) blank.textContent = blanks[blank.dataset.blank ?? ''] ?? '';
      command.hidden = own.some(({ textContent }) => textContent === '');
      const disabled = all<HTMLInputElement>('input', command).some(({ value }) => !value.trim());
      Object.assign(one('button', command), { textContent: 'Copy', disabled });
    }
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
