import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // The live suite needs a real model server, so it runs only when asked for by name.
    include: [process.env.npm_lifecycle_event === 'test:live' ? 'test/live/*.test.ts' : 'test/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 60_000,
    silent: 'passed-only',
  },
});
