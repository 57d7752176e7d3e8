// Keeps a text that we post from setting anything off. GitLab runs a line such as `/approve` as a command, and bots look
// for `/deploy` or `@name` in the raw text, so a code fence is no protection.

// A slash that starts a word, a mention, and GitLab's reference to a merge request.
const TRIGGER = /(?<![^\s>])\/(?=\p{L})|@(?=[\p{L}\p{N}_])|(?<!\S)!(?=\d)/gu;

const NOTE =
  '_Invisible spaces were added above, so that no bot takes the text for a command. Mind them if you copy code._';

export const hasTrigger = (text: string) => text.search(TRIGGER) >= 0;

/** Breaks every trigger with a zero-width space, and says so below the text. */
export const disarm = (markdown: string) =>
  hasTrigger(markdown) ? `${markdown.replace(TRIGGER, '$&\u200B')}\n\n${NOTE}` : markdown;
