// Finds elements of the page.

export const all = <T extends HTMLElement = HTMLElement>(selector: string, root: ParentNode = document) => [
  ...root.querySelectorAll<T>(selector),
];

/** For an element that the page always has. */
export function one<T extends HTMLElement = HTMLElement>(selector: string, root: ParentNode = document): T {
  const found = root.querySelector<T>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

/** The element that a link within the page leads to. */
export const targetOf = ({ hash }: { hash: string }) => document.getElementById(hash.slice(1));
