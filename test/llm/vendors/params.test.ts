import { expect, test } from 'vitest';
import { classify } from '../../../src/llm/failures.js';

test.each([
  ['max_tokens: 128000 > 64000, which is the maximum allowed number of output tokens', 64_000],
  ['max_tokens is too large: 128000. This model supports at most 16384 completion tokens', 16_384],
  ['`max_completion_tokens` must be less than or equal to `8192`, the maximum is less than the context_window', 8192],
  ['Invalid max_tokens value, the valid range of max_tokens is [1, 8192]', 8192],
  ['The maximum tokens you requested exceeds the model limit of 32,768. Lower max_tokens.', 32_768],
  [
    'It has a maxOutputTokens value of 128000 but the supported range is from 1 (inclusive) to 65537 (exclusive)',
    65_536,
  ],
  ['input length and `max_tokens` exceed context limit: 90000 + 128000 > 200000', 50_000],
  [
    "This model's maximum context length is 32768 tokens. You requested 130000 (2000 in the messages, 128000 in the completion)",
    8192,
  ],
  ['Request too large for model m on tokens per minute (TPM): Limit 8000, Requested 130000', 4000],
  ['max_tokens is too high', 64_000],
])('"%s" lowers the cap to %i', (body, cap) => {
  expect(classify(400, body, { outputCap: 128_000 })).toMatchObject({ kind: 'output-cap', cap });
});

test.each([undefined, 2048])('with a cap of %s, a full window is a matter of the prompt', (outputCap) => {
  const body =
    'The maximum context length is 8192 tokens. You requested 14336 (12288 in the messages, 2048 in the completion)';
  expect(classify(400, body, { outputCap })).toMatchObject({
    kind: 'too-large',
    fits: outputCap ? 0.5 : 8192 / 14_336,
  });
});

test('a prompt that is too long does not lower the cap', () => {
  expect(classify(400, 'prompt is too long: 210000 tokens > 200000 maximum', { outputCap: 64_000 }).kind).toBe(
    'too-large',
  );
});
