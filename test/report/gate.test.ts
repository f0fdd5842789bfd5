import { expect, test } from 'vitest';
import { gateFailure } from '../../src/report/gate.js';

const complete = { status: 'complete', files: [], counts: { high: 0, medium: 2, low: 1 } };
const partial = { ...complete, status: 'partial', files: [{ path: 'a.ts', status: 'failed', reason: 'it timed out' }] };

test('only findings at or above fail-on fail the run', () => {
  expect(gateFailure(complete, { failOn: 'none', failOnIncomplete: true })).toBeUndefined();
  expect(gateFailure(complete, { failOn: 'high', failOnIncomplete: true })).toBeUndefined();
  expect(gateFailure(complete, { failOn: 'low', failOnIncomplete: true })).toContain('2 medium and 1 low');
});

test('an incomplete review fails the run only with fail-on-incomplete', () => {
  expect(gateFailure(partial, { failOn: 'none', failOnIncomplete: true })).toBe(
    '1 file could not be reviewed: it timed out.',
  );
  expect(gateFailure({ ...partial, status: 'unavailable' }, { failOn: 'none', failOnIncomplete: true })).toBe(
    'Nothing was reviewed: it timed out.',
  );
  expect(gateFailure(partial, { failOn: 'none', failOnIncomplete: false })).toBeUndefined();
});
