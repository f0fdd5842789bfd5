import type { ModelConfig } from '../config/models.js';
import type { Inputs } from '../config/schema.js';
import { Key, type KeyReport, type TimelineSpan } from '../pool/key.js';
import { Pool } from '../pool/pool.js';
import { RedisStore } from '../pool/redis-store.js';
import { MemoryStore, type PoolStore } from '../pool/store.js';
import { cached, groupBy, least, sum } from '../util/collections.js';
import { digest } from '../util/hash.js';
import type { RequestActivity, Runtime } from '../util/runtime.js';
import type { RequestParams } from './adapters/adapter.js';
import { CacheIndex } from './conversation.js';
import { Hedger } from './hedger.js';
import type { LlmRequest, LlmResult } from './llm-request.js';
import { ModelState } from './model-state.js';
import { RetryLoop } from './retry-loop.js';
import { OUT_OF_TOKENS, TokenBudget } from './token-budget.js';
import { send, type Transport } from './transport.js';
import { TruncationDetector } from './truncation.js';
import { type ModelUsage, type Usage, UsageLedger } from './usage.js';

export type LlmInputs = Pick<
  Inputs,
  'max-in-flight' | 'hedge' | 'request-timeout' | 'idle-timeout' | 'token-budget' | 'pool-url'
>;

/** For probes, tests and simulations. */
export interface LlmOverrides {
  transport?: Transport;
  store?: PoolStore;
  /** Parameters that an earlier client found the server to accept. */
  params?: RequestParams;
}

export interface Capacity {
  slots: number;
  maxPromptChars: number;
}

/** What the models and keys did in one run. */
export interface RunUsage {
  keys: KeyReport[];
  timeline: TimelineSpan[];
  usage: Usage & { byModel: Record<string, ModelUsage> };
  fallbacks: { model: string; reason: string }[];
}

/** The user's models in order, behind one `ask`. All share one time budget and one token budget. */
export class LlmClient {
  readonly #models: ModelState[];
  readonly #keys: Key[] = [];
  readonly #pools: Pool[] = [];
  readonly #cacheIndex = new CacheIndex();
  readonly #ledger = new UsageLedger();
  readonly #budget: TokenBudget;
  readonly #fallbacks = new Map<string, string>();
  #unanswered = 0;

  constructor(
    models: readonly ModelConfig[],
    private readonly inputs: LlmInputs,
    private readonly runtime: Runtime,
    private readonly overrides: LlmOverrides = {},
  ) {
    this.#budget = new TokenBudget(inputs['token-budget'], this.#ledger);
    const states = new Map<ModelConfig, ModelState>();
    for (const [origin, configs] of groupBy(models, (config) => new URL(config.baseUrl).origin)) {
      const secrets = [...new Set(configs.flatMap((config) => config.keys))];
      const keys = secrets.map((secret, index) => new Key(secret, this.#keys.length + index + 1));
      const pool = this.#createPool(origin, keys);
      this.#keys.push(...keys);
      this.#pools.push(pool);
      for (const config of configs) states.set(config, this.#createModel(config, pool, keys));
    }
    this.#models = models.flatMap((config) => states.get(config) ?? []);
    runtime.watchRequests?.(() => this.#activity());
  }

  ask<T>(request: LlmRequest<T>): Promise<LlmResult<T>> {
    const { clock, redactor, signal } = this.runtime;
    const prompt = {
      ...request.prompt,
      system: redactor.redact(request.prompt.system),
      user: redactor.redact(request.prompt.user),
      turns: request.prompt.turns && redactor.redactAll(request.prompt.turns),
    };
    const deps = { models: this.#models, clock, redactor, signal, onFallback: this.#recordFallback };
    this.#unanswered += 1;
    const result = new RetryLoop(deps, { ...request, prompt: this.#cacheIndex.track(prompt) }).run();
    return result.finally(() => this.#unanswered--);
  }

  /** The capacity of the model that would get the next request. */
  capacity(): Capacity {
    const enabled = this.#models.filter((model) => !model.disabledReason);
    const model = enabled.find(({ breaker }) => !breaker.isDown(true)) ?? enabled.at(-1);
    if (!model) return { slots: 1, maxPromptChars: Number.POSITIVE_INFINITY };
    const slots = model.connection.pool.slots(model.connection.modelKeys);
    return { slots, maxPromptChars: model.maxPromptChars };
  }

  /** Why no further request can be answered, or undefined if one can. */
  unavailableReason(): string | undefined {
    if (this.#budget.refused) return OUT_OF_TOKENS;
    const reasons = this.#models.map((model) => model.disabledReason ?? model.outageReason);
    return reasons.every(Boolean)
      ? this.#models.map((model, index) => `${model.name}: ${reasons[index]}`).join('; ')
      : undefined;
  }

  /** The characters of prompt that the token budget could still pay for, along with that many replies. */
  affordableChars(replies = 1): number {
    return this.#budget.affordableChars(replies);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#pools.map((pool) => pool.close()), this.#ledger.loadPrices()]);
  }

  /** Call `close` first, which waits for the prices. */
  usage(): RunUsage {
    const elapsed = this.#pools[0]?.elapsed() ?? 0;
    return {
      keys: this.#keys.map((key) => key.report(elapsed)),
      timeline: this.#keys.flatMap((key) => key.timeline(elapsed)),
      usage: this.#ledger.summary(),
      fallbacks: [...this.#fallbacks].map(([model, reason]) => ({ model, reason })),
    };
  }

  #activity(): RequestActivity {
    const inFlight = sum(this.#models, ({ connection }) => connection.pool.inFlight(connection.modelKeys));
    const elapsed = this.#pools[0]?.elapsed() ?? 0;
    const cooling = this.#keys.map((key) => key.coolingMs(elapsed)).filter((ms) => ms > 0);
    return { inFlight, waiting: Math.max(0, this.#unanswered - inFlight), coolingMs: least(cooling, Number) ?? 0 };
  }

  #createPool(origin: string, keys: Key[]): Pool {
    const { clock, log, deadline } = this.runtime;
    const url = this.inputs['pool-url'];
    const store =
      this.overrides.store ?? (url ? new RedisStore(url, digest(origin, 16), clock, log) : new MemoryStore(clock));
    const maxInFlight = this.inputs['max-in-flight'];
    return new Pool({ keys, maxInFlight, store, clock, log, startedAt: clock.now(), deadline });
  }

  #createModel(config: ModelConfig, pool: Pool, poolKeys: Key[]): ModelState {
    const { clock, log } = this.runtime;
    const connection = {
      config,
      pool,
      modelKeys: {
        model: digest([config.baseUrl, config.model], 8),
        keys: poolKeys.filter((key) => config.keys.includes(key.secret)),
      },
      hedger: this.inputs.hedge ? new Hedger(clock) : undefined,
      budget: this.#budget,
      clock,
      transport: this.overrides.transport ?? send,
      truncation: new TruncationDetector(),
      idleSeconds: this.inputs['idle-timeout'],
      totalSeconds: this.inputs['request-timeout'],
    };
    return new ModelState(connection, log, this.overrides.params);
  }

  readonly #recordFallback = (used: ModelState, skipped: ModelState[]): void => {
    cached(this.#fallbacks, used.name, () => {
      const reason = skipped.map((model) => `${model.name}: ${model.disabledReason ?? model.lastFailure}`).join('; ');
      this.runtime.log.warn(`Fell back to ${used.name}. ${reason}.`);
      return reason;
    });
  };
}
