// One question's way down the chain. This is the only place where a model call is retried.
import type { Key, KeyId } from '../pool/key.js';
import { backoffMs, type Clock, sleep } from '../util/clock.js';
import { cached, sum } from '../util/collections.js';
import type { Redactor } from '../util/redactor.js';
import type { Prompt, RequestParams } from './adapters/adapter.js';
import { type AttemptResult, attempt, promptChars } from './attempt.js';
import type { BreakerPermit } from './circuit-breaker.js';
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
  /** What the caller would rather deal with itself than have retried as it is. */
  handles?: { busy?: boolean; tooLarge?: boolean; cutOff?: boolean; filtered?: boolean };
  onSent?(): void;
}

export type LlmResult<T> =
  | { kind: 'answered'; value: T; model: string; text: string; key: KeyId }
  /** Turned away at no cost before any try. The capacity has changed, so the work may be cut anew. */
  | { kind: 'busy' }
  | { kind: 'too-large'; maxChars: number }
  | { kind: 'cut-off' }
  | { kind: 'filtered' }
  /** `general` failures would meet any question, while the others lie with this one. */
  | { kind: 'failed'; reason: string; general: boolean };

export interface RetryOptions {
  links: readonly ModelState[];
  clock: Clock;
  redactor: Redactor;
  signal: AbortSignal;
  /** Called when `used` answers in place of the models before it. */
  onFallback(used: ModelState, passed: ModelState[]): void;
}

// On one model while another waits; in all, on the last; and in all, when other questions get answers meanwhile.
const TRIES = { withAlternative: 3, last: 6, singledOut: 4 };
// These have been paid for or waited for in full, so they use up two tries.
const COSTLY: FailureKind[] = ['timeout', 'unreadable', 'cut-off'];
const FREE_OF_BLAME: FailureKind[] = ['key', 'key-doubt', 'no-model', 'rate-limit'];
// Bounds the turns that use up no try, such as rate limits without end.
const MOST_TURNS = 200;

interface Standing {
  failures: number;
  spent: number;
  answersAtFirstFailure: number;
  /** Left for a later model, though it may be returned to. */
  passed: boolean;
  outFor?: { reason: string; general: boolean };
  plain: boolean;
  avoid: Key[];
}

export class RetryLoop<T> {
  readonly #standings = new Map<ModelState, Standing>();

  constructor(
    private readonly around: RetryOptions,
    private readonly question: LlmRequest<T>,
  ) {}

  async run(): Promise<LlmResult<T>> {
    for (let turn = 0; turn < MOST_TURNS && !this.around.signal.aborted; turn++) {
      const open = this.around.links.filter((link) => !this.#outFor(link));
      const link = open.find((candidate) => candidate === open.at(-1) || !this.#standing(candidate).passed);
      if (!link) return this.#failure();
      const answer = await this.#try(link, link !== open.at(-1));
      if (answer) return answer;
    }
    const { aborted, reason } = this.around.signal;
    return { kind: 'failed', reason: aborted ? String(reason) : 'every request was rate limited', general: true };
  }

  async #try(link: ModelState, hasAlternative: boolean): Promise<LlmResult<T> | undefined> {
    const { question, around } = this;
    const standing = this.#standing(link);
    if (promptChars(question.prompt) > link.maxPromptChars && question.handles?.tooLarge) {
      return { kind: 'too-large', maxChars: link.maxPromptChars };
    }
    const pass = await link.breaker.enter({ question, failures: standing.failures, hasAlternative }, around.signal);
    if (!pass) return this.#leave(link, hasAlternative, link.trouble);

    let sent = link.options;
    const result = await attempt(link.sender, {
      prompt: question.prompt,
      need: {
        priority: standing.failures ? 0 : question.priority,
        avoid: standing.avoid,
        prefer: question.preferKey,
        backlog: question.backlog ?? 0,
        patient: !hasAlternative,
      },
      options: () => {
        sent = standing.plain ? { ...link.options, ...PLAIN } : link.options;
        return sent;
      },
      onSent: () => question.onSent?.(),
      signal: around.signal,
      giveUp: hasAlternative ? pass.hangs : undefined,
    });
    if ('refused' in result) {
      pass.leave('neither');
      return this.#refused(link, hasAlternative, result.refused);
    }
    if ('text' in result) {
      const value = await this.#read(result.text, pass);
      if (value !== undefined) {
        pass.leave('worked');
        return this.#answered(link, value, result);
      }
    }
    const fault = 'fault' in result ? result.fault : UNREADABLE;
    link.note(fault, result.key, around.redactor);
    const handled = this.#handle(link, fault, sent, result.key);
    pass.leave(handled ? 'neither' : fault.kind === 'timeout' ? 'timed-out' : 'failed');
    if (handled) return handled === 'again' ? undefined : handled;
    await this.#spendTry(link, hasAlternative, fault, result.key);
    return undefined;
  }

  async #read(text: string, permit: BreakerPermit): Promise<T | undefined> {
    try {
      return await this.question.read(text);
    } catch (error) {
      // Other requests may be waiting for this permit.
      permit.leave('neither');
      throw error;
    }
  }

  /** Deals with the faults that are not the model's. Undefined means that this one is. */
  #handle(link: ModelState, fault: LlmFailure, sent: RequestParams, key: Key): LlmResult<T> | 'again' | undefined {
    const { handles, prompt } = this.question;
    const standing = this.#standing(link);
    if (FREE_OF_BLAME.includes(fault.kind)) {
      if (fault.kind === 'key-doubt') standing.avoid = [key];
      const untried = [...this.#standings.values()].every(({ failures }) => failures === 0);
      return handles?.busy && untried && fault.kind !== 'key-doubt' ? { kind: 'busy' } : 'again';
    }
    if (link.isWrongAddress(fault)) return 'again';
    if (fault.kind === 'parameter' && link.dropParam(sent, fault)) return 'again';
    if (fault.kind === 'cut-off' && handles?.cutOff) return { kind: 'cut-off' };
    if (fault.kind === 'filtered' && handles?.filtered) return { kind: 'filtered' };
    if (fault.kind === 'too-large' && handles?.tooLarge)
      return { kind: 'too-large', maxChars: link.shrink(promptChars(prompt), fault) };
    if (fault.kind !== 'filtered' && fault.kind !== 'too-large') return undefined;
    if (fault.kind === 'too-large') link.noteNoRoom(fault);
    standing.outFor = { reason: fault.reason, general: false };
    return 'again';
  }

  async #spendTry(link: ModelState, hasAlternative: boolean, fault: LlmFailure, key: Key): Promise<void> {
    const standing = this.#standing(link);
    if (standing.failures++ === 0) standing.answersAtFirstFailure = link.answers;
    standing.spent += COSTLY.includes(fault.kind) ? 2 : 1;
    standing.avoid = [key];
    // A server that gives no usable reason may be objecting to any of the optional parameters.
    standing.plain ||= fault.kind === 'rejected' || fault.kind === 'parameter';
    const singledOut = link.answers > standing.answersAtFirstFailure;
    const limit = standing.plain ? 0 : singledOut ? TRIES.singledOut : TRIES.last;
    const enough = standing.failures >= TRIES.withAlternative;
    if (hasAlternative && (standing.spent >= TRIES.withAlternative || fault.kind === 'timeout')) standing.passed = true;
    else if (enough && sum(this.#standings.values(), ({ spent }) => spent) >= limit)
      standing.outFor = { reason: fault.reason, general: !singledOut };
    else
      await sleep(
        this.around.clock,
        COSTLY.includes(fault.kind) ? 0 : backoffMs(this.around.clock, standing.failures - 1),
        this.around.signal,
      );
  }

  #refused(
    link: ModelState,
    hasAlternative: boolean,
    refused: Extract<AttemptResult, { refused: string }>['refused'],
  ): LlmResult<T> | undefined {
    if (refused === 'budget') {
      link.sender.budget.refused = true;
      return { kind: 'failed', reason: OUT_OF_TOKENS, general: true };
    }
    if (refused !== 'cooling') return undefined;
    const elapsed = link.sender.pool.elapsed();
    const waits = link.describeKeys((key) => key.report(elapsed).reason);
    link.trouble = `every key is rate limited${hasAlternative ? '' : ' past time-budget'}: ${waits}`;
    return this.#leave(link, hasAlternative, link.trouble);
  }

  #leave(link: ModelState, hasAlternative: boolean, reason: string): undefined {
    if (hasAlternative) this.#standing(link).passed = true;
    else this.#standing(link).outFor = { reason, general: true };
  }

  #answered(link: ModelState, value: T, { text, key }: { text: string; key: Key }): LlmResult<T> {
    const { links, onFallback } = this.around;
    link.answers += 1;
    if (this.#standing(link).plain) link.options = { ...link.options, ...PLAIN };
    if (link !== links[0]) onFallback(link, links.slice(0, links.indexOf(link)));
    return { kind: 'answered', value, model: link.model, text, key: key.id };
  }

  #failure(): LlmResult<T> {
    const outs = this.around.links.map((link) => ({ model: link.model, ...this.#outFor(link) }));
    const reason = outs.map((out) => `${out.model}: ${out.reason}`).join('; ');
    return { kind: 'failed', reason, general: outs.every((out) => out.general) };
  }

  #outFor(link: ModelState): Standing['outFor'] {
    const reason = link.deadFor;
    return reason ? { reason, general: true } : this.#standing(link).outFor;
  }

  #standing(link: ModelState): Standing {
    return cached(this.#standings, link, () => ({
      failures: 0,
      spent: 0,
      answersAtFirstFailure: 0,
      passed: false,
      plain: false,
      avoid: [],
    }));
  }
}
