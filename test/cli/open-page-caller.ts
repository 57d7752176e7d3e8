// A command that only opens a page, at the path that it is given. open-page.test.ts runs it as a process.
import { openPage } from '../../src/cli/open-page.ts';
import { Terminal } from '../../src/cli/terminal.ts';
import { withContext } from '../../src/platform/context.ts';

const [file = ''] = process.argv.slice(2);
const { signal } = new AbortController();
await withContext({}, (context) => openPage('the page', file, { ...context, signal, terminal: new Terminal(process) }));
