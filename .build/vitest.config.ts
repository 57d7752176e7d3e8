import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const shared = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    // Many tests wait on child processes or time limits, so there are more workers than cores.
    maxWorkers: availableParallelism() + 1,
    projects: [
      // No test mocks a module, so files can share a worker and load the source once.
      {
        test: {
          ...shared,
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/real/**', 'test/browser/**'],
          isolate: false,
        },
      },
      {
        test: {
          ...shared,
          name: 'real',
          // The forge tests run in both projects: here with the built CLI and the real gh, glab and Gitea, and above
          // with stand-ins.
          include: ['test/real/*.test.ts', 'test/forge/*.test.ts', 'test/browser/*.test.ts'],
          env: { REAL: '1' },
        },
      },
      // The tests of the sandbox run again here, with podman in place of bubblewrap.
      {
        test: {
          ...shared,
          name: 'container',
          include: ['test/sandbox/{container,copy,isolation,limits}.test.ts', 'test/{checks,follow-up}/prove.test.ts'],
          env: { SANDBOX: 'container' },
          globalSetup: 'test/support/container.ts',
        },
      },
    ],
  },
});
