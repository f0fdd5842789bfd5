import { expect, test } from 'vitest';
import { simulate } from '../support/simulation.js';

test('Chinese text stays within the budget before any reply has been counted', async () => {
  const { clock, askAll, llm } = simulate(({ text }) => ({ reply: { inputTokens: text.length * 0.8 } }), {
    inputs: { 'token-budget': 50_000 },
  });
  await clock.run(askAll(30, () => '订单总额不应再减少，'.repeat(1000)));
  expect(llm.usage().usage.inputTokens).toBe(48_000);
});
