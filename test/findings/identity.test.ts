import { expect, test } from 'vitest';
import { foldDuplicates, isRepeatOf, newId } from '../../src/findings/identity.js';
import { FINGERPRINT, makeFinding, makeTracked } from '../support/findings.js';

test('a finding with the same title and lines is a repeat, unless it is more severe', () => {
  expect(isRepeatOf(makeFinding(), makeFinding())).toBe(true);
  expect(isRepeatOf(makeFinding(), makeFinding({ severity: 'low' }))).toBe(false);
  expect(isRepeatOf(makeFinding(), makeFinding({ line: 4 }))).toBe(false);
});

test('a duplicate is dropped', () => {
  expect(foldDuplicates([makeFinding(), makeFinding()], 'medium')).toEqual([makeFinding()]);
});

test('another point about the same line is appended to the more severe finding, without editing the input', () => {
  const leak = makeFinding({ severity: 'medium', title: 'A handle leaks', body: 'Never closed.' });
  expect(foldDuplicates([leak, Object.freeze(makeFinding())], 'medium')).toMatchObject([
    { title: 'Unchecked payment', body: 'Nothing checks it.\n\nAlso (medium): A handle leaks\nNever closed.' },
  ]);
});

test('an id depends on the code and not the wording, and is never reused', () => {
  const idOf = (fields, others = []) => newId({ finding: makeFinding(fields), fingerprint: FINGERPRINT }, others);
  const id = idOf({});
  expect(idOf({ title: 'Other words', line: 40 })).toBe(id);
  expect(idOf({}, [{ tracked: makeTracked({ id }) }])).not.toBe(id);
});
