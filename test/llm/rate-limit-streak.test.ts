import { expect, test } from 'vitest';
import { simulate } from '../support/simulation.js';

const NO_WAIT = { status: 429 };
const keys = (length) => Array.from({ length }, (_, index) => `key-${index}`);

test.each([1, 2, 60])('endless 429s on %i keys are given up on after one to three minutes', async (length) => {
  const { clock, ask } = simulate(() => NO_WAIT, { keys: keys(length) });
  const results = await clock.run(Promise.all(keys(12).map((text) => ask(text))));
  for (const { reason } of results) expect(reason).toMatch(/rate limited .* no wait named/);
  expect(clock.elapsed).toBeGreaterThan(65_000);
  expect(clock.elapsed).toBeLessThan(180_000);
});

test('a budget that runs out in the middle of a run is given up on too', async () => {
  const { clock, askAll } = simulate(({ at }) => at > 3000 && NO_WAIT);
  expect(new Set(await clock.run(askAll(200)))).toEqual(new Set(['answered', 'failed']));
  expect(clock.elapsed).toBeLessThan(180_000);
});

test.each([
  ['a limit by the minute', ({ at }) => at % 70_000 < 62_000 && NO_WAIT],
  ['429s that name a wait', ({ at }) => at < 400_000 && { status: 429, waitMs: 10_000 }],
  ['429s while one of our own requests thinks', ({ at }) => (at === 0 ? { ms: 280_000 } : at < 280_000 && NO_WAIT)],
])('%s is waited out', async (_, respond) => {
  const { clock, ask } = simulate(respond, { keys: keys(1) });
  const later = new Promise((wake) => clock.after(10, wake)).then(() => ask('second'));
  expect(await clock.run(Promise.all([ask('first'), later]))).toMatchObject([
    { kind: 'answered' },
    { kind: 'answered' },
  ]);
});
