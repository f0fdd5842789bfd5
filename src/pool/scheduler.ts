// Who may send now.
import { least } from '../util/collections.js';
import { probeTime, raiseCap, readyAt } from './account-limits.js';
import { spend } from './buckets.js';
import { type Grant, limitsId, limitsOf, type PendingRequest, type PoolState, type RunRecord } from './state.js';

/** Requests in flight by key and by lane. */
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

interface Pass {
  state: PoolState;
  now: number;
  load: Load;
  /** Lanes that are refilling for an earlier want, which later and smaller ones must not starve. */
  reserved: Set<string>;
  /** The kinds of want that no key can take now. */
  blocked: Set<string>;
}

/** Hands out every slot that is free. The run with the fewest requests in flight goes first, then the longest wait. */
export function grantSlots(state: PoolState, now: number): void {
  const pass: Pass = { state, now, load: new Load(state), reserved: new Set(), blocked: new Set() };
  const waiting = Object.values(state.runs).filter((run) => run.wants.length);
  for (const run of Object.values(state.runs)) run.wakeAt = undefined;
  const since = (run: RunRecord): number => run.wants[0]?.since ?? now;
  do waiting.sort((a, b) => a.grants.length - b.grants.length || since(a) - since(b));
  while (waiting.some((run) => run.wants.some((want) => tryGrant(pass, run, want))));
}

function tryGrant(pass: Pass, run: RunRecord, want: PendingRequest): boolean {
  const { state, now, load } = pass;
  const kind = `${run.kind} ${want.model} ${want.eager} ${want.barred} ${want.avoid}`;
  if (pass.blocked.has(kind)) return false;
  const keys = keysFor(pass, run, want);
  const open = keys.filter((key) => isOpen(pass, run, want, key));
  const key = chooseKey(pass, want, open);
  if (key === undefined) {
    pass.blocked.add(kind);
    const refilling = keys.filter((other) => readyAt(limitsOf(state, other, want.model), want.tokens, now) > now);
    for (const other of refilling) pass.reserved.add(limitsId(state, other, want.model));
    return false;
  }
  const lane = limitsOf(state, key, want.model);
  const inFlight = load.of(limitsId(state, key, want.model));
  if (inFlight >= (lane.cap ?? Number.POSITIVE_INFINITY)) raiseCap(lane, inFlight, now);
  spend(lane, want.tokens, now);
  lane.usedAt = now;
  const grant = { id: want.id, key, model: want.model, tokens: want.tokens, at: now, serial: ++state.serial };
  run.wants = run.wants.filter((other) => other !== want);
  run.grants.push(grant);
  load.add(grant);
  // Among equally loaded keys, the one used longest ago comes first.
  run.keys = [...run.keys.filter((other) => other !== key), key];
  return true;
}

/** The preferred key, or else the least loaded of its account, or else the least loaded of all. */
function chooseKey({ state, load }: Pass, { prefer, model }: PendingRequest, open: string[]): string | undefined {
  if (prefer && open.includes(prefer)) return prefer;
  const sameAccount = open.filter((key) => prefer && limitsId(state, key, model) === limitsId(state, prefer, model));
  return least(sameAccount.length ? sameAccount : open, (key) => load.of(key));
}

function keysFor({ state, now }: Pass, run: RunRecord, want: PendingRequest): string[] {
  const allowed = run.keys.filter((key) => !want.barred.includes(key));
  if (!want.avoid.length) return allowed;
  const others = allowed.filter((key) => !want.avoid.includes(key));
  return others.some((key) => limitsOf(state, key, want.model).coolUntil <= now) ? others : allowed;
}

/** Whether the key can take the want now. If only time stands in the way, the run is told when to look again. */
function isOpen({ state, now, load, reserved }: Pass, run: RunRecord, want: PendingRequest, key: string): boolean {
  const id = limitsId(state, key, want.model);
  if (load.of(key) >= run.maxInFlight) return false;
  const lane = limitsOf(state, key, want.model);
  const ready = readyAt(lane, want.tokens, now);
  const beyondCap = load.of(id) - (lane.cap ?? Number.POSITIVE_INFINITY);
  if (beyondCap > 0) return false;
  const opensAt = beyondCap === 0 ? Math.max(ready, probeTime(lane, want.eager)) : ready;
  if (opensAt <= now) return !reserved.has(id);
  run.wakeAt = Math.min(run.wakeAt ?? opensAt, opensAt);
  return false;
}
