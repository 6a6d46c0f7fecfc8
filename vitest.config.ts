import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{apps,packages}/*/src/**/*.test.ts', '{e2e,scripts}/**/*.test.ts'],
    globalSetup: 'packages/test-kit/src/node-snapshot.ts',
    // A test spends much of its time waiting on other processes, so with a worker for each core one would stand idle.
    maxWorkers: availableParallelism() + 1,
    // A worker loads the core once for all its files. So a test must undo what it does to its process.
    isolate: false,
    // Tests start real engines and git; the limit only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
