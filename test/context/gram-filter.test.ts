import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GramFilter, gramsOf } from '../../src/context/gram-filter.js';
import { functionSource } from '../support/code.js';

test('never rules out a text that the file holds', () => {
  const text = fc.string({ unit: 'grapheme' });
  fc.assert(
    fc.property(text, text, text, (before, needle, after) =>
      new GramFilter(Buffer.from(before + needle + after)).mayContain(gramsOf(needle)),
    ),
  );
});

test('finds a whole word at the start and at the end of a file', () => {
  expect(new GramFilter(Buffer.from('id')).mayContain(gramsOf(' id '))).toBe(true);
});

test('rules out nearly every name that the file lacks', () => {
  const filter = new GramFilter(Buffer.from(functionSource('total', 100)));
  const passed = Array.from({ length: 1000 }, (_, index) => `missing${index}`).filter((name) =>
    filter.mayContain(gramsOf(name)),
  );
  expect(passed.length).toBeLessThan(5);
});
