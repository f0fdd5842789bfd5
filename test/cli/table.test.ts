import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatTable } from '../../src/cli/table.js';

test('numbers and figures are right-aligned', () => {
  const rows = [
    ['Name', 'Runs', 'Cost'],
    ['a', 12_000, { figure: '$10.00' }],
  ];
  expect(formatTable(rows, 80)).toBe('Name    Runs    Cost\na     12,000  $10.00\n');
});

test('a last column with little room goes below its row', () => {
  const rows = [
    ['Model', ''],
    ['m'.repeat(60), 'The key is revoked. Replace it.'],
  ];
  expect(formatTable(rows, 80)).toBe(`Model\n${'m'.repeat(60)}\n  The key is revoked. Replace it.\n`);
});

test('any table fits 80 columns, loses no text and starts no line with a workflow command', () => {
  const text = fc.string({ unit: fc.constantFrom('x', 'xxxxxxxxxxxx', ' ', '::'), maxLength: 60, size: 'max' });
  const letters = (value) => value.replace(/[^x]/g, '').length;
  fc.assert(
    fc.property(fc.array(fc.tuple(text, fc.nat(), text, text), { minLength: 1 }), (rows) => {
      const table = formatTable(rows, 80);
      expect(table.split('\n').filter((line) => line.replace(': :', '::').length > 80)).toEqual([]);
      expect(letters(table)).toBe(letters(rows.join()));
      expect(table).not.toMatch(/^\s*::/m);
    }),
  );
});
