// Writes the git settings that log a fetch in to one host.

/**
 * `helper` is a shell command that answers as a credential helper. Git asks it only about `host`, so a clone URL or a
 * redirect that leads elsewhere gets no token.
 */
export function gitLogin(cloneUrl: string, host: string, helper: string): [string, string][] {
  const url = URL.canParse(cloneUrl) ? new URL(cloneUrl) : undefined;
  // The empty value clears the user's other credential helpers.
  const cleared: [string, string] = ['credential.helper', ''];
  return url?.host === host ? [cleared, [`credential.${url.protocol}//${host}.helper`, `!${helper}`]] : [cleared];
}
