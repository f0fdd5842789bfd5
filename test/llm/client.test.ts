import { describe, expect, test } from 'vitest';
import { simulate } from '../support/simulation.js';

const TWO = { models: ['first', 'second'] };
const DOWN = { status: 503 };
const distinct = (kinds) => [...new Set(kinds)];

describe('failures', () => {
  test('a short outage is waited out with few requests, and evicts nothing', async () => {
    const { clock, sent, askAll, warnings } = simulate(({ at }) => at < 6000 && DOWN);
    expect(distinct(await clock.run(askAll(100)))).toEqual(['answered']);
    expect(sent.filter(({ status }) => status === 503).length).toBeLessThan(30);
    expect(warnings).toEqual([]);
  });

  test('an endless outage is given up on within a minute', async () => {
    const { clock, sent, askAll } = simulate(() => DOWN);
    expect(distinct(await clock.run(askAll(500)))).toEqual(['failed']);
    expect(clock.elapsed).toBeLessThan(60_000);
    expect(sent.length).toBeLessThan(40);
  });

  test('one request that always fails gets at least three tries, on other keys, and harms no other', async () => {
    const { clock, sent, askAll } = simulate(({ text }) => text === 'request 3' && { status: 500 });
    expect((await clock.run(askAll(30))).flatMap((kind, index) => (kind === 'failed' ? index : []))).toEqual([3]);
    const keys = sent.filter(({ status }) => status === 500).map(({ key }) => key);
    expect(keys.length).toBeGreaterThanOrEqual(3);
    expect(keys.length).toBeLessThanOrEqual(6);
    expect(keys[1]).not.toBe(keys[0]);
  });

  test('a key is evicted after five refusals of its own, and the work goes on', async () => {
    const { clock, askAll, warnings } = simulate(({ key }) => key === 'key-a' && { status: 403 }, {
      inputs: { 'max-in-flight': 1 },
    });
    expect(distinct(await clock.run(askAll(12)))).toEqual(['answered']);
    expect(warnings).toEqual([expect.stringMatching(/Key #1 .* five times in a row/)]);
  });

  test('a model that one key may not use costs only that key', async () => {
    const { clock, sent, askAll } = simulate(
      ({ key }) => key === 'key-a' && { status: 403, body: 'model_not_found' },
      TWO,
    );
    await clock.run(askAll(20));
    expect(distinct(sent.map(({ model }) => model))).toEqual(['first']);
  });

  test('each failure says why for every key', async () => {
    const { clock, ask } = simulate(({ key }) =>
      key === 'key-a' ? { status: 401 } : { status: 429, waitMs: 86_400_000 },
    );
    expect((await clock.run(ask('q'))).reason).toMatch(/#1 \w+: .*HTTP 401.*#2 \w+: told to wait/);
    expect(clock.elapsed).toBeLessThan(1000);
  });
});

describe('fallbacks', () => {
  test.each([
    ['an outage', DOWN, 5000],
    ['a retired model', { status: 404, body: 'model_not_found' }, 500],
    ['a long rate limit', { status: 429, waitMs: 120_000 }, 500],
    ['rate limits without end', { status: 429, waitMs: 1000 }, 5000],
  ])('take over after %s, and later requests are spared the wait', async (_, response, withinMs) => {
    const { clock, sent, askAll, warnings, llm } = simulate(({ model }) => model === 'first' && response, TWO);
    expect(distinct(await clock.run(askAll(80)))).toEqual(['answered']);
    expect(sent.find(({ model }) => model === 'second').at).toBeLessThan(withinMs);
    expect(sent.filter(({ model }) => model === 'first').length).toBeLessThan(40);
    expect(warnings).toEqual([expect.stringMatching(/^Fell back to second. first: (?!it failed)/)]);
    expect(llm.usage().usage.byModel.second.requests).toBe(80);
  });

  test('take over from a model that hangs after one timeout, not one for each request', async () => {
    const { clock, askAll } = simulate(({ model }) => model === 'first' && { firstEventMs: 1e7 }, TWO);
    expect(distinct(await clock.run(askAll(200)))).toEqual(['answered']);
    expect(clock.elapsed).toBeLessThan(330_000);
  });

  test('hand back when the first model has recovered', async () => {
    const { clock, sent, askAll } = simulate(({ model, at }) => model === 'first' && at < 5000 && DOWN, TWO);
    await clock.run(askAll(1000));
    expect(sent.at(-1).model).toBe('first');
  });

  test('a request returns to the first model when the last turns out to be retired', async () => {
    const { clock, ask } = simulate(
      ({ model, at }) => (model === 'second' ? { status: 404, body: 'model_not_found' } : at === 0 && { ms: 1e6 }),
      TWO,
    );
    expect(await clock.run(ask('q'))).toMatchObject({ kind: 'answered', model: 'first' });
  });
});

describe('budgets', () => {
  test('tokens are reserved before sending', async () => {
    const { clock, askAll, llm } = simulate(() => undefined, { inputs: { 'token-budget': 50_000 } });
    expect(distinct(await clock.run(askAll(30, () => 'x'.repeat(20_000))))).toEqual(['answered', 'failed']);
    const { inputTokens, outputTokens } = llm.usage().usage;
    expect(inputTokens + outputTokens).toBeGreaterThan(40_000);
    expect(inputTokens + outputTokens).toBeLessThanOrEqual(50_000);
  });

  test('the deadline reaches requests, queues, cooldowns and backoffs at once', async () => {
    const responses = [{ ms: 1e6 }, DOWN, { status: 429, waitMs: 4000 }];
    const { clock, askAll } = simulate((_, { random }) => random.pick(responses), { budgetMs: 10_000 });
    expect(distinct(await clock.run(askAll(50)))).toEqual(['failed']);
    expect(clock.elapsed).toBeLessThan(10_500);
  });
});
