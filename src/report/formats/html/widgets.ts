// The small pieces that several parts of the page share.

import type { Severity } from '../../../../schemas/severity.ts';
import { type Content, element } from './markup.ts';

/** A class in styles/theme.css that sets a colour. */
export type Tone = Severity | 'good' | 'bad' | 'warning' | 'neutral';

export const badge = (text: string, tone: Tone = 'neutral') => element('span', { class: `badge ${tone}` }, text);

export const severityBadge = (severity: Severity) => element('span', { class: `severity ${severity}` }, severity);

export const muted = (...content: Content[]) => element('span', { class: 'muted' }, content);

/** A sign that is read aloud as `meaning`. */
export const icon = (sign: string, meaning: string, tone: Tone) =>
  element('span', { class: `icon ${tone}`, role: 'img', 'aria-label': meaning, title: meaning }, sign);

export const section = (id: string, heading: Content, ...content: Content[]) =>
  element('section', { id }, element('h2', {}, heading), content);

/** One part of a finding, under a small heading. */
export const labelled = (label: Content, ...content: Content[]) =>
  element('div', { class: 'part' }, element('p', { class: 'label' }, label), content);

/** Content that is hidden until its heading is clicked. */
export const disclosure = (heading: Content, content: Content, open = false) =>
  element('details', { class: 'disclosure', open }, element('summary', {}, heading), element('div', {}, content));

export const bullets = (items: Content[]) =>
  element(
    'ul',
    { class: 'bullets' },
    items.map((item) => element('li', {}, item)),
  );

export const lineCounts = ({ added, removed }: { added: number; removed: number }) =>
  element(
    'span',
    { class: 'line-counts' },
    element('span', { class: 'good' }, `+${added}`),
    ' ',
    element('span', { class: 'bad' }, `−${removed}`),
  );

export const button = (id: string, label: string) => element('button', { id, type: 'button' }, label);
