// Parses a YAML file that a user wrote.

import { messageOf, UsageError } from './errors.ts';
import { firstLine } from './text.ts';

/** Loads the parser only when there is a file to read. A repeated key takes its last value, as in Magpie. */
export async function parseYaml(text: string, file: string): Promise<unknown> {
  const { default: yaml } = await import('yaml');
  try {
    return yaml.parse(text.replace(/\r\n?/g, '\n'), withoutBlanks, { uniqueKeys: false, logLevel: 'error' }) ?? {};
  } catch (error) {
    throw new UsageError(`${file} is not valid YAML: ${firstLine(messageOf(error)).replace(/:$/, '')}`);
  }
}

// A key with nothing after it, as when its entries are commented out, is not set.
const withoutBlanks = (_key: unknown, value: unknown) => value ?? undefined;
