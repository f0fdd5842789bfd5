import { describe, expect, test } from 'vitest';
import { isSameDefect, mostRelated, newId } from '../../src/findings/identity.js';
import { FINGERPRINT, makeFinding } from '../support/findings.js';

const FIRST = makeFinding({
  title: 'The payment is never checked',
  body: 'Nothing checks that the payment went through.',
});
const EARLIER = { ...FIRST, id: 'aaaa0001', lines: FIRST };
const checkSaying = (duplicateOf) => ({ result: 'confirmed', reason: '', comparedWith: [EARLIER.id], duplicateOf });

describe('isSameDefect', () => {
  test.each([
    { name: 'the same title on the same lines', fields: { title: 'the payment is  never checked.', body: 'Other.' } },
    { name: 'the same title, whatever the check says', fields: { check: checkSaying(undefined) } },
    { name: 'close wording on the same lines', fields: { title: 'The payment is not checked' } },
    { name: 'what the check names, in any file', fields: { path: 'b.ts', title: 'X', check: checkSaying(EARLIER.id) } },
  ])('$name is the same defect', ({ fields }) => {
    expect(isSameDefect(EARLIER, { ...FIRST, ...fields })).toBe(true);
  });

  test.each([
    { name: 'another point on the same lines', fields: { title: 'The order can be null', body: 'It crashes.' } },
    { name: 'the same title on other lines', fields: { startLine: 9, line: 9 } },
    { name: 'the same title on the removed line of that number', fields: { side: 'LEFT' } },
    { name: "a rule's finding with the same title", fields: { byRule: true } },
    {
      name: 'close wording that the check tells apart',
      fields: { title: 'The payment is not checked', check: checkSaying(undefined) },
    },
  ])('$name is another defect', ({ fields }) => {
    expect(isSameDefect(EARLIER, { ...FIRST, ...fields })).toBe(false);
  });

  test('titles that name different parts of the code are different defects', () => {
    const about = (name) => makeFinding({ title: `The ${name} is never checked`, code: ['pay(order, coupon);'] });
    expect(isSameDefect({ ...about('order'), id: 'a', lines: FIRST }, about('coupon'))).toBe(false);
  });
});

test('among many findings, a check is shown the nearest and the most alike', () => {
  const others = Array.from({ length: 50 }, (_, index) => makeFinding({ path: `${index}.ts`, title: 'X', body: 'Y' }));
  const wanted = [makeFinding({ title: 'Z', body: 'Z' }), { ...FIRST, path: 'far.ts' }];
  const related = mostRelated([...others, ...wanted], FIRST);
  expect(related).toHaveLength(12);
  expect(related).toEqual(expect.arrayContaining(wanted));
});

test('an id depends on the code and the title but not the line number, and is never reused', () => {
  const idOf = (fields, taken = []) => newId({ finding: makeFinding(fields), print: FINGERPRINT }, new Set(taken));
  const id = idOf({});
  expect(idOf({ line: 40 })).toBe(id);
  expect(idOf({ title: 'Other words' })).not.toBe(id);
  expect(idOf({}, [id])).not.toBe(id);
});
