import { describe, expect, test } from 'vitest';
import { createFilter } from '../../src/diff/filter.js';

describe('the filter', () => {
  const filter = createFilter({ exclude: ['secret/**'], include: ['vendor/ours/**', 'secret/a.ts'] }, new Set());

  test.each([
    'web/pnpm-lock.yaml',
    'Cargo.lock',
    'go.sum',
    'packages/ui/dist/a.js',
    'build/index.js',
    'target/debug/a.d',
    'a.min.css',
    'a.js.map',
    'vendor/a.go',
    'src/node_modules/a.js',
    'secret/a.ts',
  ])('skips %s', (path) => {
    expect(filter(path)).toBeTruthy();
  });

  test.each([
    'src/build/plan.ts',
    'build/release.sh',
    'src/dist/normal.py',
    'app/vendor/invoice.rb',
    'src/lock.ts',
    'maps/world.map',
    'test/a.test.ts',
    'vendor/ours/a.go',
  ])('keeps %s', (path) => {
    expect(filter(path)).toBeUndefined();
  });
});
