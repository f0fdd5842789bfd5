import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readRateLimits, readRetryDelay } from '../../src/llm/rate-limit-headers.js';

describe('waits', () => {
  const now = Date.UTC(2027, 0, 2, 12);
  const at = (seconds) => new Date(now + seconds * 1000);

  test.each([
    [{ 'retry-after': '1.5' }, '', 1500],
    [{ 'retry-after': ['1', '3'] }, '', 3000],
    [{ 'retry-after': at(7).toUTCString() }, '', 7000],
    [{ 'retry-after': at(3607).toUTCString(), date: at(3600).toUTCString() }, '', 7000],
    [{ 'retry-after-ms': '250.5' }, '', 250.5],
    [{ 'retry-after': '1' }, 'Please try again in 2m59.5s.', 179_500],
    [{}, 'Please try again in 640ms', 640],
    [{}, 'Please retry after 86400 seconds.', 86_400_000],
    [{}, '{"retryDelay":"45.5s"}', 45_500],
    [{}, `{"metadata":{"headers":{"X-RateLimit-Reset":"${now + 9000}"}}}`, 9000],
    [{ 'x-ratelimit-reset': String(now / 1000 + 4) }, '', 4000],
    [
      { 'x-ratelimit-limit-tokens': '9', 'x-ratelimit-remaining-tokens': '0', 'x-ratelimit-reset-tokens': '6m0s' },
      '',
      360_000,
    ],
    [
      { 'x-ratelimit-limit-tokens': '-1', 'x-ratelimit-remaining-tokens': '-1', 'x-ratelimit-reset-tokens': '0' },
      '',
      undefined,
    ],
    [{ 'retry-after': 'soon' }, '', undefined],
    [{ 'retry-after': '-5' }, '', undefined],
  ])('%j %s', (headers, body, ms) => expect(readRetryDelay(headers, body, now)).toBe(ms));

  test("Anthropic's quotas and account are read", () => {
    const field = (name) => `anthropic-ratelimit-input-tokens-${name}`;
    const headers = {
      [field('limit')]: '100',
      [field('remaining')]: '40',
      [field('reset')]: at(36).toISOString(),
      'anthropic-organization-id': 'o',
    };
    expect(readRateLimits(headers, now)).toEqual({
      account: 'o',
      quotas: { tokens: { limit: 100, remaining: 40, resetMs: 36_000 } },
    });
  });

  test('any headers give a wait that is a real length of time, or none', () => {
    const names = [
      'retry-after',
      'retry-after-ms',
      'date',
      'x-ratelimit-reset',
      ...['limit', 'remaining', 'reset'].map((name) => `x-ratelimit-${name}-tokens`),
    ];
    const value = fc.oneof(
      fc.string(),
      fc.double().map(String),
      fc.date().map(String),
      fc.stringMatching(/^[\d.]{1,30}(ms|[hms]){0,2}$/),
    );
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom(...names), value), value, (headers, text) => {
        const numbers = [
          readRetryDelay(headers, `try again in ${text}`, now),
          ...Object.values(readRateLimits(headers, now).quotas.tokens ?? {}),
        ];
        expect(numbers.filter((ms) => ms !== undefined && !(ms >= 0 && Number.isFinite(ms)))).toEqual([]);
      }),
      { numRuns: 2000 },
    );
  });
});
