import { expect, test } from 'vitest';
import { TruncationDetector } from '../../src/llm/truncation.js';

const promptOf = (line, chars) => ({ system: '', user: line.repeat(chars).slice(0, chars) });
const code = (chars) => promptOf('12 + sum += item.size;\n', chars);
const longNames = (chars) => promptOf('subscriptionRenewalCalculator.applyPromotionalAdjustments();\n', chars);
const chinese = (chars) => promptOf('订单总额不应再减少，', chars);

test.each([
  ['no count', code(40_000), undefined],
  ['a placeholder', code(40_000), 1],
  ['a low but possible count', code(40_000), 8500],
  ['an honest count at a window size', code(17_000), 4096],
  ['an honest count at half a window', code(9000), 2051],
  ['an honest count of Chinese at half a window', chinese(2800), 2050],
])('%s is no cut', (_, prompt, tokens) => expect(new TruncationDetector().check(prompt, tokens)).toBeUndefined());

test.each([
  ['a full window', code(40_000), 8192],
  ['fewer tokens than words', code(40_000), 3000],
  ['half a window', longNames(17_000), 2051],
  ['half a window of 10,000', longNames(45_000), 5002],
  ['half a window of Chinese', chinese(5500), 2050],
  ['far too few tokens for Chinese', chinese(9000), 1700],
])('%s is a cut', (_, prompt, tokens) => {
  const failure = new TruncationDetector().check(prompt, tokens);
  expect(failure.kind).toBe('too-large');
  expect(failure.fits).toBeLessThan(0.9);
});

test("the model's earlier counts decide a close case", () => {
  const after = (charsPerToken) => {
    const detector = new TruncationDetector();
    detector.check(longNames(9000), Math.round(9000 / charsPerToken));
    return detector;
  };
  expect(after(3).check(longNames(15_000), 4096)).toBeDefined();
  expect(after(5).check(longNames(20_000), 4096)).toBeUndefined();
});
