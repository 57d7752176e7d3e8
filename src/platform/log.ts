// The log that `--verbose` turns on.

export type Logger = {
  line(message: string): void;
  /** Runs `work`, and logs its name and how long it took. */
  step<T>(name: string, work: () => T | Promise<T>): Promise<T>;
};

export const SILENT_LOGGER: Logger = { line() {}, step: async (_name, work) => work() };

export async function createLogger(write: (line: string) => void): Promise<Logger> {
  const { maskSecrets, MASK } = await import('./secrets.ts');
  const started = performance.now();
  const line = (message: string) => {
    const safe = maskSecrets(message).replace(/(?<=:\/\/)[^/\s]+(?=@)/g, MASK);
    write(`[${((performance.now() - started) / 1000).toFixed(3)} s] ${safe}`);
  };
  return {
    line,
    async step(name, work) {
      const stepStarted = performance.now();
      try {
        return await work();
      } finally {
        line(`step: ${name} took ${millisecondsSince(stepStarted)} ms`);
      }
    },
  };
}

export const millisecondsSince = (start: number) => Math.round(performance.now() - start);
