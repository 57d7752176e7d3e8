// Makes a backend out of a command in the user's own config, such as a wrapper around a local model.

import type { Backend } from './backend.ts';
import { CLOUDS, OTHER_PROVIDERS, variablesIn } from './credentials.ts';
import { withoutTerminalCodes } from './terminal-codes.ts';

/** A command from the user's config. The brief goes on stdin, unless an argument asks for its file as `{brief}`. */
export function customBackend(name: string, [command = '', ...args]: string[]): Backend {
  return {
    name,
    command,
    vendor: name,
    testedVersion: null,
    install: `check named.${name}.command in your config: give an absolute path, or one from the config's own folder`,
    login: 'log in to it',
    caveat: 'it is a custom command, and we cannot vouch for its being read-only',
    access: ['read'],
    mayLackTools: true,
    takesEffort: false,
    isUserCommand: true,
    isCaller: () => false,
    credentials: [...OTHER_PROVIDERS, ...CLOUDS],
    configuredVariables: () => args.flatMap(variablesIn),
    autoLoadedFiles: [],
    buildCommand: ({ brief, briefFile, schemaFile }) => ({
      args: args.map((arg) =>
        arg.replace(/\{(brief|schema)\}/g, (slot) => (slot === '{brief}' ? briefFile : schemaFile)),
      ),
      stdin: args.some((arg) => arg.includes('{brief}')) ? undefined : brief,
    }),
    parseOutput: ({ stdout }) => ({ text: withoutTerminalCodes(stdout) }),
  };
}
