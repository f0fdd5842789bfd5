// Paces requests by rate-limit headers, so that they wait for quota instead of getting a 429.
import { sum } from '../util/collections.js';
import {
  type AccountLimits,
  type Bucket,
  type BucketName,
  type Grant,
  limitsOf,
  otherGrants,
  type PoolState,
} from './state.js';

/** One quota, as a reply's headers state it. */
export interface Quota {
  limit: number;
  remaining: number;
  /** Time until the quota is full again. */
  resetMs?: number;
}

const BUCKET_NAMES: BucketName[] = ['requests', 'tokens'];
const MINUTE_MS = 60_000;
// Requests sent this close together may reach the provider in any order.
const BURST_MS = 500;
const LATENCY_MARGIN_MS = 60;

const costOf = (name: BucketName, tokens: number): number => (name === 'tokens' ? tokens : 1);

function levelAt(bucket: Bucket, now: number): number {
  return Math.min(bucket.limit, bucket.level + (now - bucket.at) * bucket.perMs);
}

/** When every bucket holds enough for a request. A request above a whole limit waits only for a full bucket. */
export function refilledAt(limits: AccountLimits, tokens: number, now: number): number {
  const times = BUCKET_NAMES.map((name) => {
    const bucket = limits.buckets[name];
    if (!bucket) return 0;
    const short = Math.min(costOf(name, tokens), bucket.limit) - levelAt(bucket, now);
    return short > 0 ? now + short / bucket.perMs + LATENCY_MARGIN_MS : 0;
  });
  return Math.max(...times);
}

export function spend(limits: AccountLimits, tokens: number, now: number): void {
  for (const name of BUCKET_NAMES) {
    const bucket = limits.buckets[name];
    if (bucket) Object.assign(bucket, { level: levelAt(bucket, now) - costOf(name, tokens), at: now });
  }
}

/** Headers describe the moment when their request arrived, so requests sent after it are subtracted. */
export function applyQuotas(
  state: PoolState,
  grant: Grant,
  quotas: Partial<Record<BucketName, Quota>>,
  now: number,
): void {
  const limits = limitsOf(state, grant.key, grant.model);
  for (const name of BUCKET_NAMES) {
    const quota = quotas[name];
    const known = limits.buckets[name];
    if (!quota || (known && grant.at < known.readAt - BURST_MS)) continue;
    const { limit, remaining, resetMs = 0 } = quota;
    // Short resets are rounded too coarsely to give a rate. A long one reveals a daily limit.
    const perMs = resetMs > 1.5 * MINUTE_MS && remaining < limit ? (limit - remaining) / resetMs : limit / MINUTE_MS;
    const later = otherGrants(state, grant).filter((other) => other.serial > grant.serial);
    const level = Math.min(
      limit,
      remaining + (now - grant.at) * perMs - sum(later, (other) => costOf(name, other.tokens)),
    );
    const sameBurst = known && grant.at < known.readAt + BURST_MS;
    limits.buckets[name] = sameBurst
      ? { ...known, level: Math.min(level, levelAt(known, now)), at: now }
      : { limit, level, at: now, perMs, readAt: grant.at };
  }
}
