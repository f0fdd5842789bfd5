import { expect, test } from 'vitest';
import { UsageLedger } from '../../src/llm/usage.js';

const PRICED = { model: 'priced', price: { input: 10, output: 100 } };
const UNPRICED = { model: 'unpriced' };
const REPLY = { text: '', inputTokens: 1000, cachedInputTokens: 400, outputTokens: 100, reasoningTokens: 60 };

async function summaryOf(...requests) {
  const ledger = new UsageLedger();
  for (const { config, ...reply } of requests) ledger.record(config, reply, 550);
  await ledger.loadPrices();
  return ledger.summary();
}

test("the provider's cost beats a price, and is no estimate", async () => {
  expect(await summaryOf({ config: PRICED, ...REPLY, cost: 0.25 })).toMatchObject({ cost: 0.25, costEstimated: false });
});

test('a cost from a price is an estimate', async () => {
  expect(await summaryOf({ config: PRICED, ...REPLY }, { config: PRICED, ...REPLY })).toMatchObject({
    inputTokens: 2000,
    cachedInputTokens: 800,
    outputTokens: 200,
    reasoningTokens: 120,
    cost: 0.04,
    costEstimated: true,
  });
});

test("one model without a price makes the total unknown, but not the other model's cost", async () => {
  expect(await summaryOf({ config: PRICED, ...REPLY }, { config: UNPRICED, ...REPLY })).toMatchObject({
    cost: null,
    byModel: { priced: { cost: 0.02, requests: 1 }, unpriced: { cost: null } },
  });
});

test("an abandoned request is estimated from the model's reported costs", async () => {
  expect(await summaryOf({ config: UNPRICED, ...REPLY, cost: 0.2 }, { config: UNPRICED, text: '' })).toMatchObject({
    inputTokens: 1550,
    cost: 0.3,
    costEstimated: true,
  });
});

test('counts that contradict each other still give a cost', async () => {
  const reply = { text: '', inputTokens: 10.5, cachedInputTokens: 900, cacheWriteTokens: 900, outputTokens: 1 };
  expect((await summaryOf({ config: { model: 'claude-haiku-4-5' }, ...reply })).cost).toBeGreaterThan(0);
});

test('a run without requests costs nothing', async () => {
  expect(await summaryOf()).toMatchObject({ cost: 0, costEstimated: false });
});
