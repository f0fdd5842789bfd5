import { Key, type KeyReport, type Span } from '../pool/key.js';
import { Pool } from '../pool/pool.js';
import { RedisStore } from '../pool/redis-store.js';
import { MemoryStore, type Store } from '../pool/store.js';
import type { Candidate } from '../settings/candidates.js';
import type { Inputs } from '../settings/schema.js';
import { digest } from '../support/hash.js';
import { cached, groupBy } from '../support/lists.js';
import type { Runtime } from '../support/runtime.js';
import { Budget, type ModelUsage, OUT_OF_TOKENS, type Usage } from './budget.js';
import { Link } from './link.js';
import { type Answer, Journey, type Question } from './question.js';
import { Stragglers } from './stragglers.js';
import { send, type Transport } from './transport.js';

export interface ChainOptions extends Runtime {
  candidates: Candidate[];
  limits: Pick<Inputs, 'max-in-flight' | 'hedge' | 'request-timeout' | 'token-budget' | 'pool-url'>;
  /** For simulations. */
  transport?: Transport;
  store?: Store;
}

export interface Capacity {
  slots: number;
  maxPromptChars: number;
}

/** What the models and keys did in one run. */
export interface Spending {
  keys: KeyReport[];
  timeline: Span[];
  usage: Usage & { byModel: Record<string, ModelUsage> };
  fallbacks: { model: string; reason: string }[];
}

/** The user's models in order, behind one `ask`. All share one time budget and one token budget. */
export class Chain {
  readonly #links: Link[];
  readonly #keys: Key[] = [];
  readonly #pools: Pool[] = [];
  readonly #budget: Budget;
  readonly #fallbacks = new Map<string, string>();

  constructor(private readonly options: ChainOptions) {
    const { candidates, limits, clock, log, deadline, transport = send } = options;
    this.#budget = new Budget(limits['token-budget']);
    const links = new Map<Candidate, Link>();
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
        const stragglers = limits.hedge ? new Stragglers(clock) : undefined;
        const timeoutMs = limits['request-timeout'] * 1000;
        links.set(
          candidate,
          new Link({ candidate, pool, route, stragglers, budget: this.#budget, clock, transport, timeoutMs }, log),
        );
      }
    }
    this.#links = candidates.flatMap((candidate) => links.get(candidate) ?? []);
  }

  ask<T>(question: Question<T>): Promise<Answer<T>> {
    const { clock, redactor, signal } = this.options;
    const prompt = {
      ...question.prompt,
      system: redactor.redact(question.prompt.system),
      user: redactor.redact(question.prompt.user),
    };
    const around = { links: this.#links, clock, redactor, signal, onFallback: this.#noteFallback };
    return new Journey(around, { ...question, prompt }).travel();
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
  hopeless(): string | undefined {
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

  spending(): Spending {
    const elapsed = this.#pools[0]?.elapsed() ?? 0;
    return {
      keys: this.#keys.map((key) => key.report(elapsed)),
      timeline: this.#keys.flatMap((key) => key.timeline(elapsed)),
      usage: { ...this.#budget.usage, byModel: Object.fromEntries(this.#budget.byModel) },
      fallbacks: [...this.#fallbacks].map(([model, reason]) => ({ model, reason })),
    };
  }

  readonly #noteFallback = (used: Link, passed: Link[]): void => {
    cached(this.#fallbacks, used.model, () => {
      const reason = passed.map((link) => `${link.model}: ${link.deadFor ?? link.trouble}`).join('; ');
      this.options.log.warn(`Fell back to ${used.model}. ${reason}.`);
      return reason;
    });
  };
}
