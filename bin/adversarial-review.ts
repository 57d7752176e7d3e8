#!/usr/bin/env node
// The `adversarial-review` executable. It connects the CLI to this process's arguments, streams and signals.
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';
import { main } from '../src/cli/main.ts';

const interrupt = new AbortController();
let signalExitCode = 0;
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(name, () => {
    // On a second signal we leave at once, and the watchdog cleans up.
    if (signalExitCode) process.exit(signalExitCode);
    signalExitCode = 128 + constants.signals[name];
    interrupt.abort();
  });
}
// A write past a limit on file sizes then fails with an error that we can report, and does not kill the process.
process.on('SIGXFSZ', () => {});
// The code that writes the report sees its own failure. Progress that nobody reads is no reason to stop.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

// Every command imports these two, which are 200 files. `require` loads the same files a third faster than `import`.
function loadLargeLibraries(): void {
  for (const name of ['execa', 'zod']) createRequire(import.meta.url)(fileURLToPath(import.meta.resolve(name)));
}

const exitCode = await main(process.argv.slice(2), process, interrupt.signal, loadLargeLibraries);
process.exitCode = signalExitCode || exitCode;
