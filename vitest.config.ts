import { defineConfig } from 'vitest/config';

// The live suite needs a real model server, so it runs only when asked for by name.
const live = process.env.npm_lifecycle_event === 'test:live';

export default defineConfig({
  test: {
    include: [live ? 'test/live/*.test.ts' : 'test/**/*.test.ts'],
    exclude: live ? [] : ['test/live/**'],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 60_000,
    silent: 'passed-only',
  },
});
