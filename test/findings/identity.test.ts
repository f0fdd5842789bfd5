import { expect, test } from 'vitest';
import { newId } from '../../src/findings/identity.js';
import { FINGERPRINT, makeFinding, makeTracked } from '../support/findings.js';

test('an id depends on the code and not the wording, and is never reused', () => {
  const idOf = (fields, others = []) => newId({ finding: makeFinding(fields), fingerprint: FINGERPRINT }, others);
  const id = idOf({});
  expect(idOf({ title: 'Other words', line: 40 })).toBe(id);
  expect(idOf({}, [{ tracked: makeTracked({ id }) }])).not.toBe(id);
});
