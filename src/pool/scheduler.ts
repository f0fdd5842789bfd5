// Decides which waiting request gets which key.
import { least } from '../util/collections.js';
import { probeTime, raiseCap, readyAt } from './account-limits.js';
import { spend } from './buckets.js';
import { type Grant, limitsId, limitsOf, type PendingRequest, type PoolState, type RunRecord } from './state.js';

/** Requests in flight, by key and by account. */
class Load {
  readonly #counts = new Map<string, number>();

  constructor(private readonly state: PoolState) {
    for (const run of Object.values(state.runs)) for (const grant of run.grants) this.add(grant);
  }

  add({ key, model }: Grant): void {
    for (const id of [key, limitsId(this.state, key, model)]) this.#counts.set(id, this.of(id) + 1);
  }

  of(id: string): number {
    return this.#counts.get(id) ?? 0;
  }
}

interface Round {
  state: PoolState;
  now: number;
  load: Load;
  /** Accounts that are refilling for an earlier request, which later and smaller ones must not starve. */
  reserved: Set<string>;
  /** The kinds of request that no key can take now. */
  blocked: Set<string>;
}

/** Hands out every slot that is free. The run with the fewest requests in flight goes first, then the longest wait. */
export function grantSlots(state: PoolState, now: number): void {
  const round: Round = { state, now, load: new Load(state), reserved: new Set(), blocked: new Set() };
  const waiting = Object.values(state.runs).filter((run) => run.wants.length);
  for (const run of Object.values(state.runs)) run.wakeAt = undefined;
  const since = (run: RunRecord): number => run.wants[0]?.since ?? now;
  do waiting.sort((a, b) => a.grants.length - b.grants.length || since(a) - since(b));
  while (waiting.some((run) => run.wants.some((request) => tryGrant(round, run, request))));
}

function tryGrant(round: Round, run: RunRecord, request: PendingRequest): boolean {
  const { state, now, load } = round;
  const kind = `${run.kind} ${request.model} ${request.eager} ${request.barred} ${request.avoid}`;
  if (round.blocked.has(kind)) return false;
  const keys = eligibleKeys(round, run, request);
  const available = keys.filter((key) => isAvailable(round, run, request, key));
  const key = chooseKey(round, request, available);
  if (key === undefined) {
    round.blocked.add(kind);
    const refilling = keys.filter((other) => readyAt(limitsOf(state, other, request.model), request.tokens, now) > now);
    for (const other of refilling) round.reserved.add(limitsId(state, other, request.model));
    return false;
  }
  const limits = limitsOf(state, key, request.model);
  const inFlight = load.of(limitsId(state, key, request.model));
  if (inFlight >= (limits.cap ?? Number.POSITIVE_INFINITY)) raiseCap(limits, inFlight, now);
  spend(limits, request.tokens, now);
  limits.usedAt = now;
  const grant = { id: request.id, key, model: request.model, tokens: request.tokens, at: now, serial: ++state.serial };
  run.wants = run.wants.filter((other) => other !== request);
  run.grants.push(grant);
  load.add(grant);
  // Among equally loaded keys, the one used longest ago comes first.
  run.keys = [...run.keys.filter((other) => other !== key), key];
  return true;
}

/** The preferred key, or else the least loaded of its account, or else the least loaded of all. */
function chooseKey({ state, load }: Round, { prefer, model }: PendingRequest, available: string[]): string | undefined {
  if (prefer && available.includes(prefer)) return prefer;
  const sameAccount = available.filter(
    (key) => prefer && limitsId(state, key, model) === limitsId(state, prefer, model),
  );
  return least(sameAccount.length ? sameAccount : available, (key) => load.of(key));
}

function eligibleKeys({ state, now }: Round, run: RunRecord, request: PendingRequest): string[] {
  const allowed = run.keys.filter((key) => !request.barred.includes(key));
  if (!request.avoid.length) return allowed;
  const others = allowed.filter((key) => !request.avoid.includes(key));
  return others.some((key) => limitsOf(state, key, request.model).coolUntil <= now) ? others : allowed;
}

/** Whether the key can take the request now. If it only needs to wait, the run's wake-up time is set. */
function isAvailable(
  { state, now, load, reserved }: Round,
  run: RunRecord,
  request: PendingRequest,
  key: string,
): boolean {
  const id = limitsId(state, key, request.model);
  if (load.of(key) >= run.maxInFlight) return false;
  const limits = limitsOf(state, key, request.model);
  const ready = readyAt(limits, request.tokens, now);
  const beyondCap = load.of(id) - (limits.cap ?? Number.POSITIVE_INFINITY);
  if (beyondCap > 0) return false;
  const opensAt = beyondCap === 0 ? Math.max(ready, probeTime(limits, request.eager)) : ready;
  if (opensAt <= now) return !reserved.has(id);
  run.wakeAt = Math.min(run.wakeAt ?? opensAt, opensAt);
  return false;
}
