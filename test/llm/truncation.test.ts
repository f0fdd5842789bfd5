import { expect, test } from 'vitest';
import { detectTruncation } from '../../src/llm/truncation.js';

test.each([
  [undefined, false],
  [1, false],
  [11_000, false],
  [8500, false],
  [8192, true],
  [3000, true],
])('%s counted tokens for 40,000 characters: cut is %s', (tokens, cut) => {
  expect(Boolean(detectTruncation({ system: '', user: '12 + sum += item.size;\n'.repeat(1740) }, tokens))).toBe(cut);
});
