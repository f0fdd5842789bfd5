// What the pool learns from replies: cooldowns, each account's concurrency, and which keys share an account.
import { refilledAt } from './buckets.js';
import { type AccountLimits, type Grant, limitsOf, neighboursOf, type PoolState } from './state.js';

const LONGEST_GUESS_MS = 30_000;
// A provider's own wait is trusted for this many waves of 429s in a row; after that, it is also doubled.
const TRUSTED_ROUNDS = 5;
const SHORTEST_WAIT_MS = 100;
// Time for a 429 to come back before the cap is raised again.
const PROBE_STEP_MS = 500;
// Even a small run tries a higher cap once the last 429 is this old.
const STALE_CAP_MS = 30_000;
const FORGET_MS = 10 * 60_000;

/** When the lane's cooldown and buckets allow a request. */
export function readyAt(lane: AccountLimits, tokens: number, now: number): number {
  return Math.max(lane.coolUntil, refilledAt(lane, tokens, now));
}

/** A later reply can lengthen a cooldown, and never shorten it. */
export function coolDown(lane: AccountLimits, until: number): void {
  lane.coolUntil = Math.max(lane.coolUntil, until);
}

/** `chance`, from 0 to 1, spreads out the runs that were refused together. */
export function noteRateLimit(
  state: PoolState,
  grant: Grant,
  toldMs: number | undefined,
  now: number,
  chance: number,
): void {
  const lane = limitsOf(state, grant.key, grant.model);
  const newWave = grant.at >= lane.limitedAt;
  if (newWave) {
    lane.rounds += 1;
    lane.limitedAt = now;
  }
  const doublings = lane.rounds - (toldMs === undefined ? 1 : TRUSTED_ROUNDS);
  const guessMs = doublings < 0 ? SHORTEST_WAIT_MS : Math.min(1000 * 2 ** doublings, LONGEST_GUESS_MS);
  const waitMs = Math.max(toldMs ?? 0, guessMs);
  const inFlight = neighboursOf(state, grant).length;
  const crowded = inFlight === 0;
  lane.hopeful = crowded;
  coolDown(lane, now + waitMs + Math.min(waitMs, 4000) * chance * (crowded ? 0.25 : 0.02));

  // An empty bucket explains the 429 by itself, and says nothing of concurrency.
  if (refilledAt(lane, grant.tokens, now) > now) return;
  // What the provider still holds is what it will take. Each 429 of a wave sees this more exactly.
  const cap = Math.max(1, inFlight);
  if (newWave)
    lane.failedProbes = lane.cap !== undefined && cap >= lane.cap - 1 && !crowded ? lane.failedProbes + 1 : 0;
  lane.cap = cap;
  lane.probeAt = lane.coolUntil + Math.min(Math.max(waitMs, 1000) * 2 ** lane.failedProbes, 4 * LONGEST_GUESS_MS);
}

/** When a full lane may take one request more than its cap. */
export function probeTime(lane: AccountLimits, eager: boolean): number {
  return lane.probeAt + (eager || lane.hopeful ? 0 : STALE_CAP_MS);
}

export function raiseCap(lane: AccountLimits, inFlight: number, now: number): void {
  lane.cap = inFlight + 1;
  lane.hopeful = true;
  lane.probeAt = Math.max(lane.probeAt, now + PROBE_STEP_MS);
}

/** From now on the key counts against its account's limits, and the account has what was known of the key. */
export function joinAccount(state: PoolState, key: string, account: string): void {
  if (state.accounts[key] === account) return;
  state.accounts[key] = account;
  const grants = Object.values(state.runs).flatMap((run) => run.grants);
  for (const [id, own] of Object.entries(state.lanes)) {
    if (!id.startsWith(`${key}/`)) continue;
    const model = id.slice(key.length + 1);
    const shared = limitsOf(state, key, model);
    coolDown(shared, own.coolUntil);
    shared.usedAt = Math.max(shared.usedAt, own.usedAt);
    // The cap was learned without seeing this key's requests.
    if (shared.cap !== undefined)
      shared.cap += grants.filter((grant) => grant.key === key && grant.model === model).length;
    delete state.lanes[id];
  }
}

/** Drops the runs that died and what has long been idle, so that a shared state stays small. */
export function forgetStale(state: PoolState, now: number): void {
  for (const [id, run] of Object.entries(state.runs)) {
    if (run.expiresAt !== undefined && run.expiresAt <= now) delete state.runs[id];
  }
  for (const [id, lane] of Object.entries(state.lanes)) {
    if (Math.max(lane.usedAt, lane.coolUntil) + FORGET_MS < now) delete state.lanes[id];
  }
  const active = new Set(Object.keys(state.lanes).map((id) => id.split('/')[0]));
  for (const [key, account] of Object.entries(state.accounts)) {
    if (!active.has(account)) delete state.accounts[key];
  }
}
