import { describe, expect, test } from 'vitest';
import { simulate } from '../support/simulation.js';

describe('hedging', () => {
  const copiesIn = (sent) => sent.length - new Set(sent.map(({ text }) => text)).size;

  test('rescues stragglers', async () => {
    let serial = 0;
    const { clock, sent, askAll } = simulate(() => ({ firstEventMs: ++serial % 12 ? 1000 : 150_000 }));
    await clock.run(askAll(96));
    expect(copiesIn(sent)).toBe(8);
    expect(clock.elapsed).toBeLessThan(25_000);
  });

  test.each([
    ['silent thinking is not copied', { reasoningTokens: 900 }, 0],
    ['streamed thinking does not stop hedging', { reasoningTokens: 900, streamedThinkingChars: 3600 }, 8],
  ])('%s', async (_, reply, copies) => {
    let serial = 0;
    const { clock, sent, askAll } = simulate(() => ({ firstEventMs: ++serial % 12 ? 1000 : 150_000, ms: 9000, reply }));
    await clock.run(askAll(96));
    expect(copiesIn(sent)).toBe(copies);
  });

  test('judges a request by the recent ones, when the provider has become faster', async () => {
    let serial = 0;
    const usualMs = () => (serial <= 150 ? 4000 : 1000);
    const { clock, sent, askAll } = simulate(() => ({ firstEventMs: ++serial === 190 ? 4000 : usualMs() }));
    await clock.run(askAll(200));
    expect(copiesIn(sent)).toBe(1);
  });

  test('adds at most 15% more requests', async () => {
    const { clock, sent, askAll } = simulate((_, { random }) => ({ firstEventMs: random() < 0.22 ? 100_000 : 1000 }));
    await clock.run(askAll(200));
    expect(copiesIn(sent)).toBeGreaterThan(0);
    expect(copiesIn(sent)).toBeLessThanOrEqual(30);
  });

  test.each([0.15, 0.5, 0.9])('leaves alone a provider whose times merely vary (sigma %d)', async (sigma) => {
    const { clock, sent, askAll } = simulate((_, { random }) => ({
      firstEventMs: 4000 * random.factor(sigma),
      ms: 5000,
    }));
    await clock.run(askAll(300));
    expect(copiesIn(sent)).toBeLessThanOrEqual(4);
  });
});
