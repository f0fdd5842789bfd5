// One attempt of a prompt on one model: reserves tokens, leases a key, sends, and hedges a slow request.

import type { ModelConfig } from '../config/models.js';
import type { Key } from '../pool/key.js';
import type { AcquireFailure, AcquireOptions, KeyFailure, Lease, LeaseOutcome, ModelKeys, Pool } from '../pool/pool.js';
import { sleep } from '../util/clock.js';
import type { ModelReply, Prompt, RequestParams } from './adapters/adapter.js';
import { promptChars } from './conversation.js';
import { type ExchangeOptions, exchange } from './exchange.js';
import type { FailureKind, LlmFailure } from './failures.js';
import type { Hedger } from './hedger.js';
import type { TokenBudget } from './token-budget.js';
import type { HttpResult } from './transport.js';

export interface ModelConnection extends ExchangeOptions {
  config: ModelConfig;
  pool: Pool;
  modelKeys: ModelKeys;
  /** Missing when hedging is off. */
  hedger?: Hedger;
  budget: TokenBudget;
}

export interface Attempt {
  prompt: Prompt;
  acquire: Omit<AcquireOptions, 'tokens'>;
  /** Called once a key is leased, so that parameters dropped during the wait stay dropped. */
  params(key: Key): RequestParams;
  onSent(): void;
  signal: AbortSignal;
  /** Aborts the attempt, unless the model has begun to answer. */
  abortIfSilent?: AbortSignal;
}

/** A request that reached the provider. */
export interface SentRequest {
  key: Key;
  params: RequestParams;
  reply: ModelReply;
  failure?: LlmFailure;
}

export type AttemptResult = SentRequest | AcquireFailure | { refused: 'budget' };

// The provider needs a moment to notice a closed connection, and counts the request until then.
const CLOSE_DELAY_MS = 100;
const KEY_OUTCOMES: Partial<Record<FailureKind, KeyFailure['kind']>> = {
  key: 'evict',
  forbidden: 'refuse',
  'no-model': 'deny-model',
};

/** Resolves once every copy has ended and freed its slot. The first copy to get an event wins. */
export async function attempt(connection: ModelConnection, options: Attempt): Promise<AttemptResult> {
  const copies: { controller: AbortController; result: Promise<AttemptResult> }[] = [];
  let hasWinner = false;
  options.abortIfSilent?.addEventListener('abort', () => {
    for (const copy of hasWinner ? [] : copies) copy.controller.abort();
  });
  const launch = (avoid: readonly Key[], priority: number): void => {
    const controller = new AbortController();
    const dropOthers = (): void => {
      hasWinner = true;
      for (const copy of copies) if (copy.controller !== controller) copy.controller.abort();
    };
    const copy: Copy = {
      ...options,
      acquire: { ...options.acquire, avoid, priority },
      signal: AbortSignal.any([options.signal, controller.signal]),
      isCopy: copies.length > 0,
      onWin: dropOthers,
      onLate: () => launch([], -1),
    };
    const result = sendCopy(connection, copy);
    copies.push({ controller, result });
  };
  launch(options.acquire.avoid, options.acquire.priority);

  const results: AttemptResult[] = [];
  // Hedged copies are added to the list during this loop.
  for (const copy of copies) results.push(await copy.result);
  const sent = results.filter((result) => 'reply' in result);
  return sent.find(({ failure }) => !failure) ?? sent[0] ?? (results[0] as AttemptResult);
}

interface Copy extends Attempt {
  isCopy: boolean;
  onWin(): void;
  onLate(): void;
}

async function sendCopy(connection: ModelConnection, copy: Copy): Promise<AttemptResult> {
  const { budget, config, clock } = connection;
  const reservation = await budget.reserve(copy.prompt, copy.signal);
  if (!reservation) return { refused: copy.signal.aborted ? 'aborted' : 'budget' };
  const lease = await connection.pool.acquire(
    connection.modelKeys,
    { ...copy.acquire, tokens: reservation.inputTokens },
    copy.signal,
  );
  if ('refused' in lease) {
    reservation.settle(config);
    return lease;
  }

  const params = copy.params(lease.key);
  const { reply, failure, free } = await send(connection, copy, lease, params);
  reservation.settle(config, free ? undefined : reply);
  if (free && !copy.isCopy) connection.hedger?.discount();
  const abandoned = failure !== undefined && failure.kind !== 'timeout' && copy.signal.aborted && !free;
  if (!failure) copy.onWin();
  if (abandoned || failure?.kind === 'timeout') await sleep(clock, CLOSE_DELAY_MS);
  lease.release(abandoned ? { kind: 'abandoned' } : outcomeOf(failure));
  if (abandoned) return { refused: 'aborted' };
  return { key: lease.key, params, reply, failure };
}

async function send(connection: ModelConnection, copy: Copy, lease: Lease, params: RequestParams): Promise<HttpResult> {
  const timer = connection.hedger?.watch(promptChars(copy.prompt), copy.isCopy, copy.onLate);
  copy.onSent();
  const result = await exchange(connection, {
    config: connection.config,
    key: lease.key.secret,
    prompt: copy.prompt,
    params,
    signal: copy.signal,
    onRateLimits: lease.observe,
    onFirstEvent: () => {
      timer?.answered();
      copy.onWin();
    },
  });
  timer?.ended(result.reply);
  return result;
}

function outcomeOf(failure: LlmFailure | undefined): LeaseOutcome {
  if (!failure) return { kind: 'answered' };
  const keyOutcome = KEY_OUTCOMES[failure.kind];
  if (keyOutcome) return { kind: keyOutcome, reason: failure.reason };
  return { kind: failure.kind === 'rate-limit' ? 'rate-limited' : 'failed', waitMs: failure.waitMs };
}
