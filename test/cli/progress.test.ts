import { expect, test } from 'vitest';
import { describeWait } from '../../src/cli/progress.js';

test.each([
  ['reading the change', undefined],
  ['gathering context', { inFlight: 0, waiting: 0, coolingMs: 0 }],
  ['waiting for 3 answers, 2 queued', { inFlight: 3, waiting: 2, coolingMs: 500 }],
  ['rate limited, next key in 13 s', { inFlight: 0, waiting: 2, coolingMs: 12_300 }],
  ['waiting for a free key or a retry', { inFlight: 0, waiting: 2, coolingMs: 0 }],
])('the progress line says "%s"', (text, activity) => expect(describeWait(activity, false)).toBe(text));

test('once every file is read, the remaining requests are checks', () => {
  expect(describeWait({ inFlight: 1, waiting: 0, coolingMs: 0 }, true)).toBe('waiting for 1 check');
});
