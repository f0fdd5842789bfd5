import fc from 'fast-check';
import { expect, test } from 'vitest';
import { StringSet } from '../../src/util/string-set.js';

test('finds what a regular expression finds that tries the longest string first', () => {
  const word = (minLength, maxLength) => fc.string({ unit: fc.constantFrom('a', 'b'), minLength, maxLength });
  const property = fc.property(fc.array(word(4, 8), { minLength: 1 }), word(0, 40), (strings, text) => {
    const pattern = new RegExp(strings.toSorted((a, b) => b.length - a.length).join('|'), 'g');
    const expected = Array.from(text.matchAll(pattern), ({ 0: match, index }) => ({ index, match }));
    expect([...new StringSet(strings).findIn(text)]).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
