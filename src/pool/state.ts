// What the pool's rules work on. It is plain JSON, so that it can live in this process or in a shared store, and it
// names keys, accounts and models only by hashes.

/** A request that waits for a key. */
export interface PendingRequest {
  id: number;
  model: string;
  tokens: number;
  /** The run's keys that may not serve it. */
  barred: string[];
  /** Keys to use only when no other could serve. */
  avoid: string[];
  /** The key to use if it, or another of its account, has a free slot. */
  prefer?: string;
  since: number;
  /** Enough work waits behind it that trying a higher limit is worth a 429. */
  eager: boolean;
}

/** A request in flight. It has the id of its want. */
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
  /** Most urgent first. */
  wants: PendingRequest[];
  grants: Grant[];
  expiresAt?: number;
  /** When time alone could unblock one of its wants. */
  wakeAt?: number;
}

/** A provider's allowance of requests or tokens, which refills steadily. */
export interface Bucket {
  limit: number;
  level: number;
  at: number;
  perMs: number;
  /** When the request behind the last full reading was sent. */
  readAt: number;
}

export type BucketName = 'requests' | 'tokens';

/** What is known of one account's limits for one model. A key is its own account until a reply says otherwise. */
export interface AccountLimits {
  /** The learned concurrency. Missing until a 429 shows one. */
  cap?: number;
  coolUntil: number;
  limitedAt: number;
  /** Waves of 429s since the last success. */
  rounds: number;
  /** When the cap may be raised by one. */
  probeAt: number;
  failedProbes: number;
  /** Even a small run may raise the cap: the last raise held, or others had all the slots and may leave. */
  hopeful: boolean;
  buckets: Partial<Record<BucketName, Bucket>>;
  usedAt: number;
}

export interface PoolState {
  serial: number;
  runs: Record<string, RunRecord>;
  /** The account of each key whose provider has named one. */
  accounts: Record<string, string>;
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

/** The other requests in flight, from any run, on the lane of `grant`. */
export function neighboursOf(state: PoolState, grant: Grant): Grant[] {
  const lane = limitsId(state, grant.key, grant.model);
  return Object.values(state.runs)
    .flatMap((run) => run.grants)
    .filter((other) => other.serial !== grant.serial && limitsId(state, other.key, other.model) === lane);
}
