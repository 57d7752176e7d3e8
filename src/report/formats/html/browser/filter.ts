// Hides the findings that do not match the filters, and the files and entries that then have none.

import { changeAddress } from './address.ts';
import { all, one, targetOf } from './select.ts';

/** Returns the function that clears the filters. */
export function setUpFilter(cards: HTMLElement[], onChange: () => void): () => void {
  const severities = all<HTMLButtonElement>('#severities button');
  const reviewer = one<HTMLSelectElement>('#reviewer');
  const search = one<HTMLInputElement>('#search');
  const clearButton = one('#clear-filters');
  const findings = cards.map(describe);
  const entries = all<HTMLAnchorElement>('.index a, nav details a').map((link) => ({ link, target: targetOf(link) }));
  const groups = all('.cards, .file, .index, #findings details, nav details ul');

  function apply() {
    const chosen = severities.filter((button) => button.ariaPressed === 'true').map(({ value }) => value);
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const name = reviewer.value;
    const isFiltered = chosen.length > 0 || name !== '' || words.length > 0;
    // The findings that match, their entries in the lists, and everything that holds one of these.
    const visible = new Set<Element | null>();
    const show = (start: Element) => {
      for (let at: Element | null = start; at && !visible.has(at); at = at.parentElement) visible.add(at);
    };

    for (const { card, severity, reviewers, text } of findings) {
      card.hidden = !(
        (chosen.length === 0 || chosen.includes(severity)) &&
        (name === '' || reviewers.includes(name)) &&
        words.every((word) => text().includes(word))
      );
      if (!card.hidden) show(card);
    }
    for (const { link, target } of entries) {
      const isShown = !isFiltered || visible.has(target);
      link.parentElement?.toggleAttribute('hidden', !isShown);
      if (isShown) show(link);
    }
    for (const group of groups) group.hidden = isFiltered && !visible.has(group);
    for (const list of all<HTMLDetailsElement>('#findings details')) list.open ||= isFiltered && visible.has(list);

    const count = cards.filter(({ hidden }) => !hidden).length;
    one('#shown').textContent = isFiltered ? `${count} of ${cards.length} findings shown` : '';
    clearButton.hidden = !isFiltered;
    const filters = Object.entries({ severity: chosen.join(), reviewer: name, text: search.value });
    changeAddress('search', `${new URLSearchParams(filters.filter(([, value]) => value))}`);
    onChange();
  }

  function set(filters: URLSearchParams) {
    const chosen = filters.get('severity')?.split(',') ?? [];
    for (const button of severities) button.ariaPressed = `${chosen.includes(button.value)}`;
    reviewer.selectedIndex = Math.max(
      0,
      [...reviewer.options].findIndex(({ value }) => value === filters.get('reviewer')),
    );
    search.value = filters.get('text') ?? '';
    apply();
  }
  const clear = () => set(new URLSearchParams());

  for (const button of severities) {
    button.addEventListener('click', () => {
      button.ariaPressed = `${button.ariaPressed !== 'true'}`;
      apply();
    });
  }
  reviewer.addEventListener('change', apply);
  search.addEventListener('input', apply);
  clearButton.addEventListener('click', () => {
    clear();
    search.focus();
  });
  set(new URLSearchParams(location.search));
  return clear;
}

function describe(card: HTMLElement) {
  const { severity = '', reviewers = '' } = card.dataset;
  let text: string | undefined;
  return {
    card,
    severity,
    reviewers: reviewers.split('\n'),
    text: () => (text ??= card.textContent.toLowerCase()),
  };
}
