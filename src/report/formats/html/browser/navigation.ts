// Moves between findings with the keyboard, and makes sure that what a link leads to can be seen.

import { changeAddress } from './address.ts';
import { one, targetOf } from './select.ts';

export function setUpNavigation(cards: HTMLElement[], clearFilter: () => void): void {
  const search = one<HTMLInputElement>('#search');
  const focusedCard = () => document.activeElement?.closest<HTMLElement>('.finding') ?? undefined;

  function reveal(target: HTMLElement | null) {
    if (!target) return;
    if (target.closest('[hidden]')) clearFilter();
    for (let at: Element | null = target; at; at = at.parentElement) {
      if (at instanceof HTMLDetailsElement) at.open = true;
    }
    settleOn(target);
    target.focus({ preventScroll: true });
  }

  function move(step: 1 | -1) {
    const shown = cards.filter(({ hidden }) => !hidden);
    const current = focusedCard();
    const next = current && isOnScreen(current) ? shown[shown.indexOf(current) + step] : nearestToScreen(shown, step);
    if (!next) return;
    reveal(next);
    changeAddress('hash', next.id);
  }

  const actions = new Map([
    ['j', () => move(1)],
    ['k', () => move(-1)],
    ['x', () => focusedCard()?.querySelector<HTMLElement>('.tick')?.click()],
    ['c', () => document.querySelector<HTMLElement>('#commands')?.focus({ preventScroll: true })],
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

  // A click on a link to the current address causes no `hashchange`.
  document.addEventListener('click', ({ target }) => {
    const link = target instanceof Element ? target.closest('a') : null;
    if (link?.hash === location.hash) reveal(targetOf(link));
  });
  window.addEventListener('hashchange', () => reveal(targetOf(location)));
  // The position that the browser remembers is of a page that was laid out differently.
  window.addEventListener('pagehide', () => {
    history.scrollRestoration = targetOf(location) ? 'manual' : 'auto';
  });
  // A filter that was set after the jump to a finding stays.
  const linked = targetOf(location);
  if (!linked?.closest('[hidden]')) reveal(linked);
}

const SETTLING_FRAMES = 10;
let frame = 0;

/** On a large page, what comes into view is laid out only then, which moves the target. So this scrolls for a few frames. */
function settleOn(target: HTMLElement, framesLeft = document.querySelector('.large') ? SETTLING_FRAMES : 0): void {
  cancelAnimationFrame(frame);
  target.scrollIntoView();
  if (framesLeft > 0) frame = requestAnimationFrame(() => settleOn(target, framesLeft - 1));
}

function isOnScreen(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/** Where to go after the reader has scrolled by hand: the first finding from the top of the screen, or the one before. */
function nearestToScreen(cards: HTMLElement[], step: 1 | -1): HTMLElement | undefined {
  // The file is asked first, because measuring a finding in a file that is far away makes the browser lay that file out.
  const isAbove = (card: HTMLElement) =>
    (card.closest('.file') ?? card).getBoundingClientRect().bottom < 0 || card.getBoundingClientRect().top < 0;
  const firstBelow = cards.findIndex((card) => !isAbove(card));
  if (firstBelow < 0) return cards.at(-1);
  return cards[step === 1 ? firstBelow : Math.max(0, firstBelow - 1)];
}
