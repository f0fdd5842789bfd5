import fc from 'fast-check';
import { expect, test } from 'vitest';
import { indentedOutline } from '../../src/context/outline.js';

test('an outline with a focus is the part of the whole outline that holds those lines', () => {
  const code = fc.constantFrom('function pay() {', 'class Cart {', 'def total():', '}', '} else {', 'x++;', '// a', '');
  const line = fc.tuple(fc.nat(3), code).map(([depth, text]) => '  '.repeat(depth) + text);
  const focusLines = fc.array(fc.integer({ min: 1, max: 32 }), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(fc.array(line, { maxLength: 30, size: 'max' }), focusLines, (lines, focus) => {
      const holdsFocus = ({ start, end }) => focus.some((number) => start <= number && number <= end);
      expect(indentedOutline(lines, focus)).toEqual(indentedOutline(lines).filter(holdsFocus));
    }),
  );
});
