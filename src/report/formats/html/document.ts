// Wraps the page's body in a document that holds its styles and script, under a policy that allows nothing else.

import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { type Content, element, inlineAsset } from './markup.ts';

export async function toDocument(title: string, body: Content): Promise<string> {
  const [style, script] = await Promise.all([readAsset('style.css'), readAsset('script.js')]);
  const policy = [
    "default-src 'none'",
    `style-src ${hashOf(style)}`,
    `script-src ${hashOf(script)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  const head = element(
    'head',
    {},
    element('meta', { charset: 'utf-8' }),
    element('meta', { 'http-equiv': 'Content-Security-Policy', content: policy.join('; ') }),
    element('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    element('title', {}, title),
    inlineAsset('style', style),
  );
  const page = element('html', { lang: 'en' }, head, element('body', {}, body, inlineAsset('script', script)));
  return `<!doctype html>\n${page.toString()}\n`;
}

// The build compiles browser/ and styles/ into these files, and `imports` in package.json says where they are.
const readAsset = (name: string) => readFile(createRequire(import.meta.url).resolve(`#page/${name}`), 'utf8');

const hashOf = (source: string) => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
