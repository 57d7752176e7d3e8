// Moves between findings with the keyboard, and makes sure that what a link leads to can be seen.

import { one, targetOf } from './select.ts';

export function setUpNavigation(cards: HTMLElement[], clearFilter: () => void): void {
  const search = one<HTMLInputElement>('#search');
  const focusedCard = () => document.activeElement?.closest<HTMLElement>('.finding') ?? undefined;
  let lastVisited: HTMLElement | undefined;

  function reveal(target: HTMLElement | null) {
    if (!target) return;
    if (target.closest('[hidden]')) clearFilter();
    for (let at: Element | null = target; at; at = at.parentElement) {
      if (at instanceof HTMLDetailsElement) at.open = true;
    }
    target.scrollIntoView();
    target.focus({ preventScroll: true });
  }

  function move(step: 1 | -1) {
    const ordered = step === 1 ? cards : cards.toReversed();
    const from = focusedCard() ?? lastVisited;
    const rest = from && !from.hidden ? ordered.slice(ordered.indexOf(from) + 1) : ordered;
    const next = rest.find(({ hidden }) => !hidden);
    if (!next) return;
    reveal(next);
    // The address then links to this finding, and Back still leaves the page in one step.
    history.replaceState(null, '', `#${next.id}`);
  }

  const actions = new Map([
    ['j', () => move(1)],
    ['k', () => move(-1)],
    ['x', () => focusedCard()?.querySelector<HTMLElement>('.tick')?.click()],
    ['/', () => search.focus()],
  ]);
  document.addEventListener('keydown', (event) => {
    const action = actions.get(event.key);
    const isTyping = event.target instanceof Element && event.target.matches('select, input:not(.tick)');
    if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  search.addEventListener('keydown', ({ key, isComposing }) => {
    if (key === 'Enter' && !isComposing) reveal(cards.find(({ hidden }) => !hidden) ?? null);
  });
  document.addEventListener('focusin', () => (lastVisited = focusedCard() ?? lastVisited));

  // A click on a link to the current address causes no `hashchange`.
  document.addEventListener('click', ({ target }) => {
    const link = target instanceof Element ? target.closest('a') : null;
    if (link?.hash === location.hash) reveal(targetOf(link));
  });
  window.addEventListener('hashchange', () => reveal(targetOf(location)));
  reveal(targetOf(location));
}
