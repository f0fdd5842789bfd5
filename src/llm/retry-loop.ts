// Retries a request, then tries the next model.
import type { Key } from '../pool/key.js';
import { backoffMs, type Clock, sleep } from '../util/clock.js';
import { cached, sum } from '../util/collections.js';
import type { Redactor } from '../util/redactor.js';
import { type AttemptResult, attempt, type SentRequest } from './attempt.js';
import type { BreakerPermit } from './circuit-breaker.js';
import { promptChars } from './conversation.js';
import { type FailureKind, type LlmFailure, UNREADABLE } from './failures.js';
import type { LlmRequest, LlmResult } from './llm-request.js';
import type { ModelState } from './model-state.js';
import { type RetryState, recover } from './recovery.js';
import { OUT_OF_TOKENS } from './token-budget.js';

export interface RetryOptions {
  models: readonly ModelState[];
  clock: Clock;
  redactor: Redactor;
  signal: AbortSignal;
  /** Called when `used` answers in place of the models before it. */
  onFallback(used: ModelState, skipped: ModelState[]): void;
}

// Tries on a model that has a fallback, tries in all, and tries in all while other requests succeed.
const TRIES = { withFallback: 3, last: 6, othersSucceed: 4 };
// These failures cost a whole request's time or money, so they count as two tries.
const COSTLY: FailureKind[] = ['timeout', 'unreadable', 'cut-off'];
// Limits the attempts that use no try, such as rate limits that always name a wait.
const MAX_ATTEMPTS = 200;

export class RetryLoop<T> {
  readonly #states = new Map<ModelState, RetryState>();
  #attempts = 0;

  constructor(
    private readonly deps: RetryOptions,
    private readonly request: LlmRequest<T>,
  ) {}

  run(): Promise<LlmResult<T>> {
    return this.#loop().finally(() => this.#endSearches());
  }

  async #loop(): Promise<LlmResult<T>> {
    while (this.#attempts++ < MAX_ATTEMPTS && !this.deps.signal.aborted) {
      const usable = this.deps.models.filter((model) => !this.#gaveUp(model));
      const model = usable.find((other) => other === usable.at(-1) || !this.#state(other).skipped);
      if (!model) return this.#finalFailure();
      this.#endSearches(model);
      const answer = await this.#try(model, model !== usable.at(-1));
      if (answer) return answer;
    }
    const { aborted, reason } = this.deps.signal;
    return { kind: 'failed', reason: aborted ? String(reason) : 'every request was rate limited', general: true };
  }

  async #try(model: ModelState, hasFallback: boolean): Promise<LlmResult<T> | undefined> {
    const { request, deps } = this;
    const state = this.#state(model);
    if (promptChars(request.prompt) > model.maxPromptChars && request.handles?.tooLarge) {
      return { kind: 'too-large', maxChars: model.maxPromptChars };
    }
    const { search } = model.params;
    await search.pauseFor(state);
    const searchKey = search.keyFor(state);
    const permit = await model.breaker.enter({ request, failures: state.failures, hasFallback }, deps.signal);
    if (!permit) return this.#skip(model, hasFallback, model.lastFailure);

    const result = await attempt(model.connection, {
      prompt: request.prompt,
      acquire: {
        priority: state.failures || searchKey ? 0 : request.priority,
        avoid: state.avoid,
        prefer: searchKey?.id ?? request.preferKey,
        backlog: request.backlog ?? 0,
        hasFallback,
      },
      params: (key) => model.params.next(key, search.trialFor(state, key)),
      onSent: () => request.onSent?.(),
      signal: deps.signal,
      abortIfSilent: hasFallback ? permit.hangs : undefined,
    });
    if ('refused' in result) {
      permit.release('neither');
      return this.#refused(model, hasFallback, result.refused);
    }
    if (!result.failure) {
      model.params.accepted(result.params, result.reply, search.trialFor(state, result.key));
      search.recordAccepted(state);
      const value = await this.#read(result.reply.text, permit);
      if (value !== undefined) {
        permit.release('worked');
        return this.#answered(model, value, result);
      }
    }
    return this.#failed(model, hasFallback, permit, { ...result, failure: result.failure ?? UNREADABLE });
  }

  async #failed(
    model: ModelState,
    hasFallback: boolean,
    permit: BreakerPermit,
    sent: Required<SentRequest>,
  ): Promise<LlmResult<T> | undefined> {
    const { request, deps } = this;
    const { failure, key } = sent;
    model.recordFailure(failure, key, deps.redactor);
    request.onFailure?.(failure);
    // RateLimitStreak ends 429s that name no wait. With many keys, they would use up MAX_ATTEMPTS within seconds.
    if (failure.kind === 'rate-limit' && !failure.waitMs) this.#attempts -= 1;
    if (failure.kind === 'blocked') await model.firewall.recordBlock(request.prompt, deps.signal);
    const isUntried = [...this.#states.values()].every(({ failures }) => failures === 0);
    const next = recover({ model, state: this.#state(model), request, isUntried }, sent);
    if (next !== 'spend-try') {
      permit.release('neither');
      return next === 'retry' ? undefined : next;
    }
    permit.release(failure.kind === 'timeout' ? 'timed-out' : 'failed');
    await this.#spendTry(model, hasFallback, failure, key);
    return undefined;
  }

  async #read(text: string, permit: BreakerPermit): Promise<T | undefined> {
    try {
      return await this.request.read(text);
    } catch (error) {
      // Other requests may be waiting for this permit.
      permit.release('neither');
      throw error;
    }
  }

  async #spendTry(model: ModelState, hasFallback: boolean, failure: LlmFailure, key: Key): Promise<void> {
    const state = this.#state(model);
    if (state.failures++ === 0) state.answersAtFirstFailure = model.answers;
    state.spent += COSTLY.includes(failure.kind) ? 2 : 1;
    state.avoid = [key];
    const othersSucceed = model.answers > state.answersAtFirstFailure;
    const usualLimit = othersSucceed ? TRIES.othersSucceed : TRIES.last;
    // A rejection is rarely temporary, so it gets the lowest number of tries.
    const limit = failure.kind === 'rejected' || failure.kind === 'parameter' ? 0 : usualLimit;
    const enough = state.failures >= TRIES.withFallback;
    if (hasFallback && (state.spent >= TRIES.withFallback || failure.kind === 'timeout')) state.skipped = true;
    else if (enough && sum(this.#states.values(), ({ spent }) => spent) >= limit)
      state.gaveUp = { reason: failure.reason, general: !othersSucceed };
    else
      await sleep(
        this.deps.clock,
        COSTLY.includes(failure.kind) ? 0 : backoffMs(this.deps.clock, state.failures - 1),
        this.deps.signal,
      );
  }

  #refused(
    model: ModelState,
    hasFallback: boolean,
    refused: Extract<AttemptResult, { refused: string }>['refused'],
  ): LlmResult<T> | undefined {
    if (refused === 'budget') {
      model.connection.budget.refused = true;
      return { kind: 'failed', reason: OUT_OF_TOKENS, general: true };
    }
    if (refused !== 'cooling') return undefined;
    const elapsed = model.connection.pool.elapsed();
    const waits = model.describeKeys((key) => key.report(elapsed).reason);
    model.lastFailure = `every key is rate limited${hasFallback ? '' : ' past time-budget'}: ${waits}`;
    return this.#skip(model, hasFallback, model.lastFailure);
  }

  #skip(model: ModelState, hasFallback: boolean, reason: string): undefined {
    if (hasFallback) this.#state(model).skipped = true;
    else this.#state(model).gaveUp = { reason, general: true };
  }

  #answered(model: ModelState, value: T, { reply, key }: SentRequest): LlmResult<T> {
    const { models, onFallback } = this.deps;
    model.recordAnswer();
    if (model !== models[0]) onFallback(model, models.slice(0, models.indexOf(model)));
    return { kind: 'answered', value, model: model.name, text: reply.text, key: key.id };
  }

  #endSearches(except?: ModelState): void {
    for (const [model, state] of this.#states) if (model !== except) model.params.search.end(state);
  }

  #finalFailure(): LlmResult<T> {
    const failures = this.deps.models.map((model) => ({ model: model.name, ...this.#gaveUp(model) }));
    const reason = failures.map((failure) => `${failure.model}: ${failure.reason}`).join('; ');
    return { kind: 'failed', reason, general: failures.every((failure) => failure.general) };
  }

  #gaveUp(model: ModelState): RetryState['gaveUp'] {
    const reason = model.disabledReason;
    return reason ? { reason, general: true } : this.#state(model).gaveUp;
  }

  #state(model: ModelState): RetryState {
    return cached(this.#states, model, () => ({
      failures: 0,
      spent: 0,
      answersAtFirstFailure: 0,
      skipped: false,
      avoid: [],
    }));
  }
}
