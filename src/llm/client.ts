import type { ModelConfig } from '../config/models.js';
import type { Inputs } from '../config/schema.js';
import { Key, type KeyReport, type TimelineSpan } from '../pool/key.js';
import { Pool } from '../pool/pool.js';
import { RedisStore } from '../pool/redis-store.js';
import { MemoryStore, type PoolStore } from '../pool/store.js';
import { cached, groupBy } from '../util/collections.js';
import { digest } from '../util/hash.js';
import type { Runtime } from '../util/runtime.js';
import { Hedger } from './hedger.js';
import { ModelState } from './model-state.js';
import { type LlmRequest, type LlmResult, RetryLoop } from './retry-loop.js';
import { type ModelUsage, OUT_OF_TOKENS, TokenBudget, type Usage } from './token-budget.js';
import { send, type Transport } from './transport.js';

export interface LlmClientOptions extends Runtime {
  candidates: ModelConfig[];
  limits: Pick<Inputs, 'max-in-flight' | 'hedge' | 'request-timeout' | 'token-budget' | 'pool-url'>;
  /** For simulations. */
  transport?: Transport;
  store?: PoolStore;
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
  readonly #links: ModelState[];
  readonly #keys: Key[] = [];
  readonly #pools: Pool[] = [];
  readonly #budget: TokenBudget;
  readonly #fallbacks = new Map<string, string>();

  constructor(private readonly options: LlmClientOptions) {
    const { candidates, limits, clock, log, deadline, transport = send } = options;
    this.#budget = new TokenBudget(limits['token-budget']);
    const links = new Map<ModelConfig, ModelState>();
    for (const [origin, served] of groupBy(candidates, (candidate) => new URL(candidate.baseUrl).origin)) {
      const secrets = [...new Set(served.flatMap((candidate) => candidate.keys))];
      const keys = secrets.map((secret, index) => new Key(secret, this.#keys.length + index + 1));
      const url = limits['pool-url'];
      const store =
        options.store ?? (url ? new RedisStore(url, digest(origin, 16), clock, log) : new MemoryStore(clock));
      const pool = new Pool({
        keys,
        maxInFlight: limits['max-in-flight'],
        store,
        clock,
        log,
        startedAt: clock.now(),
        deadline,
      });
      this.#keys.push(...keys);
      this.#pools.push(pool);
      for (const candidate of served) {
        const route = {
          model: digest([candidate.baseUrl, candidate.model], 8),
          keys: keys.filter((key) => candidate.keys.includes(key.secret)),
        };
        const hedger = limits.hedge ? new Hedger(clock) : undefined;
        const timeoutMs = limits['request-timeout'] * 1000;
        links.set(
          candidate,
          new ModelState({ candidate, pool, route, hedger, budget: this.#budget, clock, transport, timeoutMs }, log),
        );
      }
    }
    this.#links = candidates.flatMap((candidate) => links.get(candidate) ?? []);
  }

  ask<T>(question: LlmRequest<T>): Promise<LlmResult<T>> {
    const { clock, redactor, signal } = this.options;
    const prompt = {
      ...question.prompt,
      system: redactor.redact(question.prompt.system),
      user: redactor.redact(question.prompt.user),
      turns: question.prompt.turns && redactor.redactAll(question.prompt.turns),
    };
    const around = { links: this.#links, clock, redactor, signal, onFallback: this.#noteFallback };
    return new RetryLoop(around, { ...question, prompt }).run();
  }

  /** What the model that would be asked next can take. */
  capacity(): Capacity {
    const alive = this.#links.filter((link) => !link.deadFor);
    const link = alive.find((candidate) => !candidate.breaker.isDown(true)) ?? alive.at(-1);
    if (!link) return { slots: 1, maxPromptChars: Number.POSITIVE_INFINITY };
    const slots = link.sender.pool.slots(link.sender.route);
    return { slots, maxPromptChars: link.maxPromptChars };
  }

  /** Why no further review could be answered, if that is so. */
  unavailableReason(): string | undefined {
    if (this.#budget.refused) return OUT_OF_TOKENS;
    const reasons = this.#links.map((link) => link.deadFor ?? link.outOfReach);
    return reasons.every(Boolean)
      ? this.#links.map((link, index) => `${link.model}: ${reasons[index]}`).join('; ')
      : undefined;
  }

  /** The longest prompt that the token budget could still pay for. */
  affordableChars(): number {
    return this.#budget.affordableChars();
  }

  async close(): Promise<void> {
    await Promise.all(this.#pools.map((pool) => pool.close()));
  }

  usage(): RunUsage {
    const elapsed = this.#pools[0]?.elapsed() ?? 0;
    return {
      keys: this.#keys.map((key) => key.report(elapsed)),
      timeline: this.#keys.flatMap((key) => key.timeline(elapsed)),
      usage: { ...this.#budget.usage, byModel: Object.fromEntries(this.#budget.byModel) },
      fallbacks: [...this.#fallbacks].map(([model, reason]) => ({ model, reason })),
    };
  }

  readonly #noteFallback = (used: ModelState, passed: ModelState[]): void => {
    cached(this.#fallbacks, used.model, () => {
      const reason = passed.map((link) => `${link.model}: ${link.deadFor ?? link.trouble}`).join('; ');
      this.options.log.warn(`Fell back to ${used.model}. ${reason}.`);
      return reason;
    });
  };
}
