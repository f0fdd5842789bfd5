import { describe, expect, test } from 'vitest';
import { readInputs } from '../../src/config/inputs.js';
import { estimateCost } from '../../src/llm/cost.js';
import { Redactor } from '../../src/util/redactor.js';

const REQUEST = { inputTokens: 100_000, cachedInputTokens: 40_000, cacheWriteTokens: 10_000, outputTokens: 1000 };
const costWith = (inputs, requests = [REQUEST]) => estimateCost(readInputs(inputs, new Redactor()), requests);

describe("the user's prices", () => {
  test('apply to each kind of token, and beat the table', async () => {
    const prices = 'claude-haiku-4-5: {input: 10, cached-input: 1, cache-write: 20, output: 100}';
    expect(await costWith({ model: 'claude-haiku-4-5', prices })).toBe(0.84);
  });

  test('charge cached tokens as input where no price is given for them', async () => {
    expect(await costWith({ model: 'm', prices: 'm: {input: 10, output: 0}' })).toBe(1);
  });

  test('are read as people type them', async () => {
    const prices = 'Qwen/Coder_3:8B:\r\n  Input: $10\r\n  cached_input: .5\r\n  output: "0"\r\n';
    expect(await costWith({ model: 'qwen/coder_3:8b', prices })).toBe(0.62);
  });

  test.each([
    ['m: {input: 1}', /prices m output must be US dollars/],
    ['m: {input: -1, output: 1}', /prices m input must be US dollars/],
    ['m: {input: "1,5", output: 1}', /written like 2\.5/],
    ['m: {input: 1, output: 1, cached: 1}', /unknown key.*cached-input/],
    ['m: 3', /prices m must be a mapping/],
    ['3', /prices must be a YAML map/],
  ])('%s is refused', (prices, message) => expect(() => costWith({ prices })).toThrow(message));
});

describe('the table', () => {
  test.each([
    ['claude-haiku-4-5', 'https://api.anthropic.com'],
    ['claude-haiku-4-5', 'https://gateway.test'],
    ['anthropic/claude-haiku-4-5', 'https://gateway.test'],
    ['us.anthropic.claude-haiku-4-5-20251001-v1:0', 'https://gateway.test'],
    ['claude-haiku-4-5@20251001', 'https://aiplatform.googleapis.com/v1/projects/p/locations/global'],
  ])('prices %s at %s', async (model, url) => {
    expect(await costWith({ model, 'base-url': url })).toBeCloseTo(0.05 + 0.004 + 0.0125 + 0.005, 6);
  });

  test('applies a size tier to each request, and not to their sum', async () => {
    const inputs = { model: 'google/gemini-2.5-pro' };
    expect(await costWith(inputs, Array(5).fill(REQUEST))).toBeCloseTo(5 * (await costWith(inputs)), 6);
  });

  test.each([
    { model: 'in-house-model' },
    { model: 'deepseek-r1:8b' },
    { model: 'deepseek-chat', 'api-keys': 'none' },
    {},
  ])('gives no price, and not zero, for %j', async (inputs) => expect(await costWith(inputs)).toBeNull());
});
