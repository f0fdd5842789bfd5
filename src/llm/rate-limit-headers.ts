// Reads how long a provider asks us to wait, and how much quota is left.
import type { Quota } from '../pool/buckets.js';
import type { RateLimitInfo } from '../pool/pool.js';
import { least } from '../util/collections.js';

export type Headers = Record<string, string | string[] | undefined>;

const UNIT_MS: Record<string, number> = {
  ms: 1,
  mil: 1,
  s: 1000,
  sec: 1000,
  m: 60_000,
  min: 60_000,
  h: 3_600_000,
  hou: 3_600_000,
};
const AMOUNT = String.raw`(\d{1,12}(?:\.\d{1,12})?) ?(milliseconds?|seconds?|minutes?|hours?|secs?|mins?|ms|[hms])(?![a-z])`;
const WAIT_IN_TEXT = new RegExp(
  String.raw`(?:(?:try again|retry|wait)(?: in| after| for)?|retryDelay\W{1,8}) ?((?:${AMOUNT} ?)+)`,
  'gi',
);

export function header(headers: Headers, name: string): string | undefined {
  return [headers[name]].flat()[0]?.trim();
}

function durationMs(text: string): number {
  const amounts = [...text.toLowerCase().matchAll(new RegExp(AMOUNT, 'g'))];
  return amounts.reduce((total, [, amount, unit = '']) => total + Number(amount) * (UNIT_MS[unit.slice(0, 3)] ?? 0), 0);
}

/** Reads seconds, a duration such as `6m0s`, a date, or an epoch time, as milliseconds from `now`. */
function timeLeft(value: string | undefined, now: number): number | undefined {
  if (!value) return undefined;
  const number = Number(value);
  let ms = Number.NaN;
  if (number >= 1e12) ms = number - now;
  else if (number >= 0) ms = number * 1000 - (number >= 1e9 ? now : 0);
  else if (/^[\d.]+[hms][\d.hms]*$/.test(value)) ms = durationMs(value);
  else if (/\d:\d\d/.test(value)) ms = Date.parse(value) - now;
  return Number.isFinite(ms) ? Math.max(0, ms) : undefined;
}

/** Dates are compared with the server's clock only when ours is clearly off, since the Date header has no fraction. */
function serverTime(headers: Headers, now: number): number {
  const stated = Date.parse(header(headers, 'date') ?? '');
  return Math.abs(stated - now) > 2000 ? stated : now;
}

/** The longest wait that any header or the body asks for. */
export function readRetryDelay(headers: Headers, body: string, localNow: number): number | undefined {
  const now = serverTime(headers, localNow);
  const stated = [
    Number(header(headers, 'retry-after-ms') || Number.NaN),
    ...[headers['retry-after']].flat().map((value) => timeLeft(value?.trim(), now)),
    ...[...body.matchAll(WAIT_IN_TEXT)].map((match) => durationMs(match[1] ?? '')),
  ];
  // A stated wait takes priority. Reset times say when a quota is full again, which is later than one request needs.
  const spent = Object.values(readRateLimits(headers, localNow).quotas).filter((quota) => quota.remaining === 0);
  const resets = [
    timeLeft(header(headers, 'x-ratelimit-reset') ?? /x-ratelimit-reset\W{1,8}(\d+)/i.exec(body)?.[1], now),
    ...spent.map((quota) => quota.resetMs),
  ];
  const known = (waits: (number | undefined)[]): number[] =>
    waits.filter((ms): ms is number => Number.isFinite(ms) && Number(ms) >= 0);
  const waits = [known(stated), known(resets).filter(Boolean)].find((found) => found.length);
  return waits && Math.max(...waits);
}

export function readRateLimits(headers: Headers, localNow: number): RateLimitInfo {
  const now = serverTime(headers, localNow);
  const quota = (kinds: string[]): Quota | undefined => {
    const found = kinds.flatMap((kind) => {
      const field = (name: string): string | undefined =>
        header(headers, `x-ratelimit-${name}-${kind}`) ?? header(headers, `anthropic-ratelimit-${kind}-${name}`);
      const limit = Number(field('limit'));
      const remaining = Number(field('remaining') || Number.NaN);
      // Azure sends -1 for "unknown".
      return limit > 0 && remaining >= 0 && Number.isFinite(limit + remaining)
        ? [{ limit, remaining, resetMs: timeLeft(field('reset'), now) }]
        : [];
    });
    return least(found, ({ remaining }) => remaining);
  };
  const requests = quota(['requests']);
  const tokens = quota(['input-tokens']) ?? quota(['tokens', 'project-tokens']);
  return {
    account: header(headers, 'openai-organization') ?? header(headers, 'anthropic-organization-id'),
    quotas: { ...(requests && { requests }), ...(tokens && { tokens }) },
  };
}
