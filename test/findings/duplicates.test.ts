import { expect, test } from 'vitest';
import { mergeDuplicates } from '../../src/findings/duplicates.js';
import { makeFinding } from '../support/findings.js';

const repeatOf = (id) => ({ result: 'confirmed', reason: '', comparedWith: [id], duplicateOf: id });
const FIRST = makeFinding({ id: 'n1', severity: 'medium' });
const SECOND = makeFinding({ id: 'n2', path: 'b.ts', title: 'Paid twice', severity: 'medium', check: repeatOf('n1') });
const standing = (findings, earlier = []) =>
  mergeDuplicates(findings, earlier, 'medium').filter(({ discardedFor }) => !discardedFor);

test('the first finding stands and names the place of its duplicate, which is discarded', () => {
  expect(mergeDuplicates([FIRST, SECOND], [], 'medium')).toMatchObject([
    { id: 'n1', body: 'Nothing checks it.\n\nAlso at `b.ts:3`: Paid twice' },
    { id: 'n2', discardedFor: 'it is the same defect as "Unchecked payment"' },
  ]);
});

test.each([
  { name: 'less severe', first: FIRST, second: { ...SECOND, severity: 'high' } },
  { name: 'rejected', first: { ...FIRST, discardedFor: 'its check rejected it' }, second: SECOND },
  { name: 'held back as unsure', first: { ...FIRST, check: { result: 'unsure', reason: '' } }, second: SECOND },
])('a finding that is $name does not swallow its duplicate', ({ first, second }) => {
  expect(standing([first, second])).toMatchObject([{ id: 'n2' }]);
});

test("a chain of duplicates leads to the earlier run's finding", () => {
  const earlier = { id: 'aaaa0001', title: 'Old', body: '' };
  expect(standing([{ ...FIRST, check: repeatOf(earlier.id) }, SECOND], [earlier])).toMatchObject([
    { id: 'n1', repeats: earlier.id },
  ]);
});

test('a check cannot name a finding that it was not shown', () => {
  expect(standing([FIRST, { ...SECOND, check: { ...repeatOf('n1'), comparedWith: [] } }])).toHaveLength(2);
});
