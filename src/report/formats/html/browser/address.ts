// Keeps the filters and the current finding in the page's address, so that a reload or a link shows the same view.

/** Back still leaves the page in one step. */
export function changeAddress(part: 'search' | 'hash', value: string): void {
  const address = new URL(location.href);
  address[part] = value;
  try {
    if (address.href !== location.href) history.replaceState(null, '', address);
  } catch {
    // A page in a sandboxed frame may not change its address, and works without that.
  }
}
