// Retries a request, then tries the next model.
import type { Key, KeyId } from '../pool/key.js';
import { backoffMs, type Clock, sleep } from '../util/clock.js';
import { cached, sum } from '../util/collections.js';
import type { Redactor } from '../util/redactor.js';
import type { Prompt, RequestParams } from './adapters/adapter.js';
import { type AttemptResult, attempt } from './attempt.js';
import type { BreakerPermit } from './circuit-breaker.js';
import { promptChars } from './conversation.js';
import { type FailureKind, type LlmFailure, UNREADABLE } from './failures.js';
import type { ModelState } from './model-state.js';
import { PLAIN } from './request-params.js';
import { OUT_OF_TOKENS } from './token-budget.js';

export interface LlmRequest<T> {
  prompt: Prompt;
  /** Undefined means that the reply is unreadable. */
  read(text: string): T | undefined | Promise<T | undefined>;
  /** The key that answered the request before this one, whose account has the conversation cached. */
  preferKey?: KeyId;
  /** Lower goes first. */
  priority: number;
  /** How many full requests wait behind this one. */
  backlog?: number;
  /** Outcomes that are returned to the caller instead of being retried. */
  handles?: { busy?: boolean; tooLarge?: boolean; cutOff?: boolean; filtered?: boolean };
  onSent?(): void;
}

export type LlmResult<T> =
  | { kind: 'answered'; value: T; model: string; text: string; key: KeyId }
  /** Refused at no cost before any real try. Capacity has changed, so the caller may resize the work. */
  | { kind: 'busy' }
  | { kind: 'too-large'; maxChars: number }
  | { kind: 'cut-off' }
  | { kind: 'filtered' }
  /** A `general` failure would hit any request. The others are specific to this one. */
  | { kind: 'failed'; reason: string; general: boolean };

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
const KEY_FAILURES: FailureKind[] = ['key', 'forbidden', 'no-model', 'rate-limit'];
// Limits the iterations that use no try, such as endless rate limits.
const MAX_ITERATIONS = 200;

interface RetryState {
  failures: number;
  spent: number;
  answersAtFirstFailure: number;
  /** The request moved on to a later model, but may come back. */
  skipped: boolean;
  gaveUp?: { reason: string; general: boolean };
  plain: boolean;
  avoid: Key[];
}

export class RetryLoop<T> {
  readonly #states = new Map<ModelState, RetryState>();

  constructor(
    private readonly deps: RetryOptions,
    private readonly request: LlmRequest<T>,
  ) {}

  async run(): Promise<LlmResult<T>> {
    for (let turn = 0; turn < MAX_ITERATIONS && !this.deps.signal.aborted; turn++) {
      const usable = this.deps.models.filter((model) => !this.#gaveUp(model));
      const model = usable.find((other) => other === usable.at(-1) || !this.#state(other).skipped);
      if (!model) return this.#finalFailure();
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
    const permit = await model.breaker.enter({ request, failures: state.failures, hasFallback }, deps.signal);
    if (!permit) return this.#skip(model, hasFallback, model.lastFailure);

    let sent = model.params;
    const result = await attempt(model.connection, {
      prompt: request.prompt,
      acquire: {
        priority: state.failures ? 0 : request.priority,
        avoid: state.avoid,
        prefer: request.preferKey,
        backlog: request.backlog ?? 0,
        hasFallback,
      },
      params: () => {
        sent = state.plain ? { ...model.params, ...PLAIN } : model.params;
        return sent;
      },
      onSent: () => request.onSent?.(),
      signal: deps.signal,
      abortIfSilent: hasFallback ? permit.hangs : undefined,
    });
    if ('refused' in result) {
      permit.release('neither');
      return this.#refused(model, hasFallback, result.refused);
    }
    if ('text' in result) {
      const value = await this.#read(result.text, permit);
      if (value !== undefined) {
        permit.release('worked');
        return this.#answered(model, value, result);
      }
    }
    const failure = 'failure' in result ? result.failure : UNREADABLE;
    model.recordFailure(failure, result.key, deps.redactor);
    const handled = this.#handle(model, failure, sent, result.key);
    permit.release(handled ? 'neither' : failure.kind === 'timeout' ? 'timed-out' : 'failed');
    if (handled) return handled === 'again' ? undefined : handled;
    await this.#spendTry(model, hasFallback, failure, result.key);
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

  /** Handles failures that do not count against the model. Returns undefined for those that do. */
  #handle(model: ModelState, failure: LlmFailure, sent: RequestParams, key: Key): LlmResult<T> | 'again' | undefined {
    const { handles, prompt } = this.request;
    const state = this.#state(model);
    if (KEY_FAILURES.includes(failure.kind)) {
      if (failure.kind === 'forbidden') state.avoid = [key];
      const untried = [...this.#states.values()].every(({ failures }) => failures === 0);
      return handles?.busy && untried && failure.kind !== 'forbidden' ? { kind: 'busy' } : 'again';
    }
    if (model.checkAddress(failure)) return 'again';
    if (failure.kind === 'parameter' && model.dropParam(sent, failure)) return 'again';
    if (failure.kind === 'cut-off' && handles?.cutOff) return { kind: 'cut-off' };
    if (failure.kind === 'filtered' && handles?.filtered) return { kind: 'filtered' };
    if (failure.kind === 'too-large' && handles?.tooLarge)
      return { kind: 'too-large', maxChars: model.shrink(promptChars(prompt), failure) };
    if (failure.kind !== 'filtered' && failure.kind !== 'too-large') return undefined;
    if (failure.kind === 'too-large') model.recordTooLarge(failure);
    state.gaveUp = { reason: failure.reason, general: false };
    return 'again';
  }

  async #spendTry(model: ModelState, hasFallback: boolean, failure: LlmFailure, key: Key): Promise<void> {
    const state = this.#state(model);
    if (state.failures++ === 0) state.answersAtFirstFailure = model.answers;
    state.spent += COSTLY.includes(failure.kind) ? 2 : 1;
    state.avoid = [key];
    // A server that gives no usable reason may be refusing any of the optional parameters.
    state.plain ||= failure.kind === 'rejected' || failure.kind === 'parameter';
    const othersSucceed = model.answers > state.answersAtFirstFailure;
    const limit = state.plain ? 0 : othersSucceed ? TRIES.othersSucceed : TRIES.last;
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

  #answered(model: ModelState, value: T, { text, key }: { text: string; key: Key }): LlmResult<T> {
    const { models, onFallback } = this.deps;
    model.answers += 1;
    if (this.#state(model).plain) model.params = { ...model.params, ...PLAIN };
    if (model !== models[0]) onFallback(model, models.slice(0, models.indexOf(model)));
    return { kind: 'answered', value, model: model.name, text, key: key.id };
  }

  #finalFailure(): LlmResult<T> {
    const outs = this.deps.models.map((model) => ({ model: model.name, ...this.#gaveUp(model) }));
    const reason = outs.map((out) => `${out.model}: ${out.reason}`).join('; ');
    return { kind: 'failed', reason, general: outs.every((out) => out.general) };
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
      plain: false,
      avoid: [],
    }));
  }
}
