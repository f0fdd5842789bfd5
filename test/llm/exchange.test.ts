import { expect, test } from 'vitest';
import { exchange } from '../../src/llm/exchange.js';
import { TruncationDetector } from '../../src/llm/truncation.js';
import { sleep } from '../../src/util/clock.js';
import { FakeClock } from '../support/clocks.js';

/** A reply that takes ten minutes, with a sign of life every `pulseMs`. */
async function think(pulseMs, totalSeconds) {
  const clock = new FakeClock();
  const transport = async ({ signal, onActivity }) => {
    while (clock.elapsed < 600_000) {
      await sleep(clock, pulseMs, signal);
      if (signal.aborted) return { reply: { text: '' }, failure: { kind: 'outage' } };
      onActivity();
    }
    return { reply: { text: 'ok' } };
  };
  const options = { clock, transport, truncation: new TruncationDetector(), idleSeconds: 300, totalSeconds };
  const { failure } = await clock.run(exchange(options, { signal: new AbortController().signal }));
  return { failure, ms: clock.elapsed, timersLeft: clock.timers.filter(({ wake }) => wake).length };
}

test('a reply that shows signs of life is waited for', async () => {
  expect(await think(200_000)).toEqual({ failure: undefined, ms: 600_000, timersLeft: 0 });
});

test('silence ends at idle-timeout', async () => {
  expect(await think(400_000)).toMatchObject({
    failure: { kind: 'timeout', reason: expect.stringContaining('idle-timeout (300 s)') },
    ms: 300_000,
  });
});

test('request-timeout ends even a live reply', async () => {
  expect(await think(1000, 45)).toMatchObject({
    failure: { kind: 'timeout', reason: expect.stringContaining('request-timeout (45 s)') },
    ms: 45_000,
  });
});
