// Renders what a reviewer wrote. Code in fences or backticks is set in a code font, and nothing else is interpreted.

import { splitCode } from '../split-code.ts';
import { listing, type PageTools, plainRows } from './code/listing.ts';
import { type Content, element, MAX_TEXT_LENGTH, shorten } from './markup.ts';

/** For a text of one paragraph, such as a claim. */
export const inlineProse = (text: string): Content =>
  shorten(text, MAX_TEXT_LENGTH)
    .split(/(?<!`)`([^`\n]{1,200})`(?!`)/)
    .map((part, index) => (index % 2 === 1 ? element('code', {}, part) : part));

export const prose = (text: string, tools: PageTools): Content =>
  splitCode(shorten(text, MAX_TEXT_LENGTH)).map((block) =>
    block.code ? listing('', plainRows(block.text), tools) : element('p', { class: 'prose' }, inlineProse(block.text)),
  );
