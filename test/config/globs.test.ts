import { expect, test } from 'vitest';
import { matcher } from '../../src/config/globs.js';

test.each([
  ['*.md', 'a/b/.c.md', true],
  ['legacy', 'src/legacy/a.ts', true],
  ['docs/', 'docs/a/b.md', true],
  ['./docs\\**', 'docs/a.md', true],
  ['/docs', 'src/docs/a.md', false],
  ['src/*', 'src/a/b.ts', false],
  ['src/**', 'src/a\nb.ts', true],
])('glob %s on %j', (glob, path, matches) => expect(matcher([glob])(path)).toBe(matches));
