// The pool's state. It is plain JSON that names keys, accounts and models only by hashes, so that it can be shared.
// Its field names are a stored format: they never change, and new fields are optional.

/** A request that waits for a key. */
export interface PendingRequest {
  id: number;
  model: string;
  tokens: number;
  /** The run's keys that are evicted or cannot use the model. */
  barred: string[];
  /** Keys to use only when no other could serve. */
  avoid: string[];
  /** The key to use if it, or another of its account, has a free slot. */
  prefer?: string;
  since: number;
  /** So much work is queued that trying a higher cap is worth a 429. */
  eager: boolean;
}

/** A request in flight. It keeps the id that it had while pending. */
export interface Grant {
  id: number;
  key: string;
  model: string;
  tokens: number;
  at: number;
  /** Orders the grants of all runs. */
  serial: number;
}

export interface RunRecord {
  keys: string[];
  /** A hash of `keys` and `maxInFlight`: runs that share it are blocked by the same things. */
  kind: string;
  maxInFlight: number;
  /** The pending requests, most urgent first. */
  wants: PendingRequest[];
  grants: Grant[];
  expiresAt?: number;
  /** The next time at which one of its pending requests could be granted. */
  wakeAt?: number;
}

/** A provider's quota of requests or tokens, which refills steadily. */
export interface Bucket {
  limit: number;
  level: number;
  at: number;
  perMs: number;
  /** When the request whose headers last reset the bucket was sent. */
  readAt: number;
}

export type BucketName = 'requests' | 'tokens';

/** What is known of one account's limits for one model. A key is its own account until a reply says otherwise. */
export interface AccountLimits {
  /** The learned concurrency. Missing until a 429 shows one. */
  cap?: number;
  coolUntil: number;
  limitedAt: number;
  /** Rounds of 429s since the last success. Requests that were in flight together count as one round. */
  rounds: number;
  /** When the cap may be raised by one. */
  probeAt: number;
  failedProbes: number;
  /** Even a small run may raise the cap: the last raise succeeded, or other clients had all the slots. */
  hopeful: boolean;
  buckets: Partial<Record<BucketName, Bucket>>;
  usedAt: number;
}

export interface PoolState {
  serial: number;
  runs: Record<string, RunRecord>;
  /** The account of each key whose provider has named one. */
  accounts: Record<string, string>;
  /** The limits of each account and model, by `limitsId`. */
  lanes: Record<string, AccountLimits>;
}

export function emptyState(): PoolState {
  return { serial: 0, runs: {}, accounts: {}, lanes: {} };
}

export function limitsId(state: PoolState, key: string, model: string): string {
  return `${state.accounts[key] ?? key}/${model}`;
}

export function limitsOf(state: PoolState, key: string, model: string): AccountLimits {
  const id = limitsId(state, key, model);
  state.lanes[id] ??= {
    coolUntil: 0,
    limitedAt: 0,
    rounds: 0,
    probeAt: 0,
    failedProbes: 0,
    hopeful: false,
    buckets: {},
    usedAt: 0,
  };
  return state.lanes[id];
}

/** The other requests in flight, from any run, on the same account and model as `grant`. */
export function otherGrants(state: PoolState, grant: Grant): Grant[] {
  const id = limitsId(state, grant.key, grant.model);
  return Object.values(state.runs)
    .flatMap((run) => run.grants)
    .filter((other) => other.serial !== grant.serial && limitsId(state, other.key, other.model) === id);
}
