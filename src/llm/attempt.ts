// One try of a prompt on one model: tokens, a key, the request, and a second copy if it straggles.

import type { ModelConfig } from '../config/models.js';
import type { Key } from '../pool/key.js';
import type { AcquireFailure, AcquireOptions, Lease, LeaseOutcome, ModelKeys, Pool } from '../pool/pool.js';
import { type Clock, sleep } from '../util/clock.js';
import { sum } from '../util/collections.js';
import type { Prompt, RequestParams } from './adapters/adapter.js';
import { messagesOf } from './conversation.js';
import { type FailureKind, type LlmFailure, timedOut } from './failures.js';
import type { Hedger } from './hedger.js';
import type { TokenBudget } from './token-budget.js';
import type { HttpResult, Transport } from './transport.js';
import { detectTruncation } from './truncation.js';

export interface ModelConnection {
  candidate: ModelConfig;
  pool: Pool;
  route: ModelKeys;
  /** Missing when hedging is off. */
  hedger?: Hedger;
  budget: TokenBudget;
  clock: Clock;
  transport: Transport;
  timeoutMs: number;
}

export interface Attempt {
  prompt: Prompt;
  need: Omit<AcquireOptions, 'tokens'>;
  /** Asked once a key is at hand, so that what was learned during the wait is used. */
  options(): RequestParams;
  onSent(): void;
  signal: AbortSignal;
  /** Ends the attempt, unless the model has begun to answer. */
  giveUp?: AbortSignal;
}

export type AttemptResult =
  { text: string; key: Key } | { fault: LlmFailure; key: Key } | AcquireFailure | { refused: 'budget' };

// The provider needs a moment to notice a hang-up; until then it still counts the request.
const HANG_UP_MS = 100;
const BLAME: Partial<Record<FailureKind, 'evict' | 'strike' | 'bar'>> = {
  key: 'evict',
  'key-doubt': 'strike',
  'no-model': 'bar',
};

export function promptChars(prompt: Prompt): number {
  return prompt.system.length + sum(messagesOf(prompt), ({ content }) => content.length);
}

/** Resolves once every copy has ended and freed its slot. The first copy to speak is the one that counts. */
export async function attempt(sender: ModelConnection, task: Attempt): Promise<AttemptResult> {
  const copies: { controller: AbortController; result: Promise<AttemptResult> }[] = [];
  let spoken = false;
  task.giveUp?.addEventListener('abort', () => {
    for (const copy of spoken ? [] : copies) copy.controller.abort();
  });
  const launch = (avoid: readonly Key[], priority: number): void => {
    const controller = new AbortController();
    const dropOthers = (): void => {
      spoken = true;
      for (const copy of copies) if (copy.controller !== controller) copy.controller.abort();
    };
    const copy: Copy = {
      ...task,
      need: { ...task.need, avoid, priority },
      signal: AbortSignal.any([task.signal, controller.signal]),
      isCopy: copies.length > 0,
      onSpeak: dropOthers,
      onLate: () => launch([], -1),
    };
    const result = sendCopy(sender, copy);
    copies.push({ controller, result });
  };
  launch(task.need.avoid, task.need.priority);

  const results: AttemptResult[] = [];
  // The list grows while it is walked.
  for (const copy of copies) results.push(await copy.result);
  return (
    results.find((result) => 'text' in result) ??
    results.find((result) => 'fault' in result) ??
    (results[0] as AttemptResult)
  );
}

interface Copy extends Attempt {
  isCopy: boolean;
  onSpeak(): void;
  onLate(): void;
}

async function sendCopy(sender: ModelConnection, copy: Copy): Promise<AttemptResult> {
  const { budget, candidate, clock } = sender;
  const chars = promptChars(copy.prompt);
  const reservation = await budget.reserve(chars, copy.signal);
  if (!reservation) return { refused: copy.signal.aborted ? 'aborted' : 'budget' };
  const lease = await sender.pool.acquire(
    sender.route,
    { ...copy.need, tokens: budget.inputTokens(chars) },
    copy.signal,
  );
  if ('refused' in lease) {
    reservation.settle(candidate.model);
    return lease;
  }

  const { reply, fault: broke, free } = await exchange(sender, copy, lease);
  reservation.settle(candidate.model, free ? undefined : reply);
  if (free && !copy.isCopy) sender.hedger?.discount();
  const abandoned = broke !== undefined && broke.kind !== 'timeout' && copy.signal.aborted && !free;
  const fault = broke ?? detectTruncation(copy.prompt, reply.inputTokens);
  if (!fault) copy.onSpeak();
  if (abandoned || fault?.kind === 'timeout') await sleep(clock, HANG_UP_MS);
  lease.release(abandoned ? { kind: 'abandoned' } : outcomeOf(fault));
  if (abandoned) return { refused: 'aborted' };
  return fault ? { fault, key: lease.key } : { text: reply.text, key: lease.key };
}

async function exchange(
  { candidate, clock, hedger, transport, timeoutMs }: ModelConnection,
  copy: Copy,
  lease: Lease,
): Promise<HttpResult> {
  const timeout = new AbortController();
  const cancelTimeout = clock.after(timeoutMs, () => timeout.abort());
  const watch = hedger?.watch(promptChars(copy.prompt), copy.isCopy, copy.onLate);
  copy.onSent();
  const done = await transport({
    candidate,
    key: lease.key.secret,
    prompt: copy.prompt,
    options: copy.options(),
    signal: AbortSignal.any([copy.signal, timeout.signal]),
    onRateLimits: lease.observe,
    onFirstEvent: () => {
      watch?.answered();
      copy.onSpeak();
    },
  });
  cancelTimeout();
  watch?.ended();
  if (!done.fault || !timeout.signal.aborted) return done;
  return { ...done, fault: timedOut(timeoutMs) };
}

function outcomeOf(fault: LlmFailure | undefined): LeaseOutcome {
  if (!fault) return { kind: 'answered' };
  const blame = BLAME[fault.kind];
  if (blame) return { kind: blame, reason: fault.reason };
  return { kind: fault.kind === 'rate-limit' ? 'rate-limited' : 'failed', waitMs: fault.waitMs };
}
