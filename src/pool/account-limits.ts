// What the pool learns from replies: cooldowns, each account's concurrency, and which keys share an account.
import { refilledAt } from './buckets.js';
import { type AccountLimits, type Grant, limitsOf, otherGrants, type PoolState } from './state.js';

const MAX_BACKOFF_MS = 30_000;
// The provider's wait is used as given for this many rounds of 429s in a row. After that, backoff applies too.
const TRUSTED_ROUNDS = 5;
const MIN_WAIT_MS = 100;
// Time for a 429 to come back before the cap is raised again.
const PROBE_STEP_MS = 500;
// Even a small run tries a higher cap once the last 429 is this old.
const STALE_CAP_MS = 30_000;
const IDLE_EXPIRY_MS = 10 * 60_000;

/** The earliest time at which the account's cooldown and buckets allow a request. */
export function readyAt(limits: AccountLimits, tokens: number, now: number): number {
  return Math.max(limits.coolUntil, refilledAt(limits, tokens, now));
}

/** A later reply can lengthen a cooldown, and never shorten it. */
export function coolDown(limits: AccountLimits, until: number): void {
  limits.coolUntil = Math.max(limits.coolUntil, until);
}

/** Starts a cooldown and lowers the cap. `jitter`, from 0 to 1, spreads out runs that were limited together. */
export function recordRateLimit(
  state: PoolState,
  grant: Grant,
  requestedWaitMs: number | undefined,
  now: number,
  jitter: number,
): void {
  const limits = limitsOf(state, grant.key, grant.model);
  const newRound = grant.at >= limits.limitedAt;
  if (newRound) {
    limits.rounds += 1;
    limits.limitedAt = now;
  }
  const doublings = limits.rounds - (requestedWaitMs === undefined ? 1 : TRUSTED_ROUNDS);
  const backoffMs = doublings < 0 ? MIN_WAIT_MS : Math.min(1000 * 2 ** doublings, MAX_BACKOFF_MS);
  const waitMs = Math.max(requestedWaitMs ?? 0, backoffMs);
  const inFlight = otherGrants(state, grant).length;
  const heldByOthers = inFlight === 0;
  limits.hopeful = heldByOthers;
  coolDown(limits, now + waitMs + Math.min(waitMs, 4000) * jitter * (heldByOthers ? 0.25 : 0.02));

  // An empty bucket explains the 429 by itself, and says nothing of concurrency.
  if (refilledAt(limits, grant.tokens, now) > now) return;
  // The requests still in flight show how many the provider accepts. Each 429 of a round refines the number.
  const cap = Math.max(1, inFlight);
  if (newRound)
    limits.failedProbes =
      limits.cap !== undefined && cap >= limits.cap - 1 && !heldByOthers ? limits.failedProbes + 1 : 0;
  limits.cap = cap;
  limits.probeAt = limits.coolUntil + Math.min(Math.max(waitMs, 1000) * 2 ** limits.failedProbes, 4 * MAX_BACKOFF_MS);
}

/** When an account that is at its cap may try one more request. */
export function probeTime(limits: AccountLimits, eager: boolean): number {
  return limits.probeAt + (eager || limits.hopeful ? 0 : STALE_CAP_MS);
}

export function raiseCap(limits: AccountLimits, inFlight: number, now: number): void {
  limits.cap = inFlight + 1;
  limits.hopeful = true;
  limits.probeAt = Math.max(limits.probeAt, now + PROBE_STEP_MS);
}

/** Moves the key's limits to its account, which all later requests on the key count against. */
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

/** Puts back the accounts, limits and cooldowns that a store has lost. */
export function restoreLimits(state: PoolState, known: PoolState): void {
  state.serial = known.serial;
  state.accounts = { ...known.accounts, ...state.accounts };
  for (const [id, limits] of Object.entries(known.lanes)) {
    state.lanes[id] ??= limits;
    coolDown(state.lanes[id], limits.coolUntil);
  }
}

/** Removes dead runs and idle accounts, so that a shared record stays small. */
export function removeStale(state: PoolState, now: number): void {
  for (const [id, run] of Object.entries(state.runs)) {
    if (run.expiresAt !== undefined && run.expiresAt <= now) delete state.runs[id];
  }
  for (const [id, limits] of Object.entries(state.lanes)) {
    if (Math.max(limits.usedAt, limits.coolUntil) + IDLE_EXPIRY_MS < now) delete state.lanes[id];
  }
  const active = new Set(Object.keys(state.lanes).map((id) => id.split('/')[0]));
  for (const [key, account] of Object.entries(state.accounts)) {
    if (!active.has(account)) delete state.accounts[key];
  }
}
