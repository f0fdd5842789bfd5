// What each kind of failure leads to. docs/pool.md has the same as a table.

import type { Key } from '../pool/key.js';
import type { SentRequest } from './attempt.js';
import { promptChars } from './conversation.js';
import type { LlmFailure } from './failures.js';
import type { LlmRequest, LlmResult } from './llm-request.js';
import type { ModelState } from './model-state.js';

/** One request's attempts on one model. */
export interface RetryState {
  failures: number;
  /** Tries used. A costly failure uses two. */
  spent: number;
  answersAtFirstFailure: number;
  /** The request moved on to a later model, but may come back. */
  skipped: boolean;
  gaveUp?: { reason: string; general: boolean };
  avoid: Key[];
  /** The output tokens at which the reply was last cut off. */
  cutOffAt?: number;
}

export interface RecoveryContext {
  model: ModelState;
  state: RetryState;
  request: Pick<LlmRequest<unknown>, 'prompt' | 'handles'>;
  /** The request has not used up a try on any model. */
  isUntried: boolean;
}

/** A result for the caller, a retry that uses no try, or one that does and counts against the model's health. */
export type Recovery = LlmResult<never> | 'retry' | 'spend-try';

export function recover(context: RecoveryContext, sent: Required<SentRequest>): Recovery {
  const { model, state, request } = context;
  const { failure, key, params, reply } = sent;
  const afterKeyFailure: Recovery = request.handles?.busy && context.isUntried ? { kind: 'busy' } : 'retry';
  switch (failure.kind) {
    case 'key':
    case 'no-model':
      return afterKeyFailure;
    case 'rate-limit':
      model.rateLimits.record(failure);
      return afterKeyFailure;
    case 'forbidden':
      state.avoid = [key];
      return 'retry';
    case 'address':
    case 'unreachable':
      return model.checkAddress(failure) ? 'retry' : 'spend-try';
    case 'parameter':
      return model.params.dropNamed(params, failure.detail ?? '') ? 'retry' : searchParams(context, sent);
    case 'rejected':
      return searchParams(context, sent);
    case 'low-credit':
    case 'output-cap':
      model.lowerCap(failure, key);
      // The reply was already cut off at the most that the server allows.
      if (failure.kind === 'output-cap' && (failure.cap ?? 0) <= (state.cutOffAt ?? 0)) return splitCutOff(context);
      return 'retry';
    case 'cut-off':
      // A smaller chunk hardly shortens the thinking, so a higher cap comes first.
      if (!model.makeRoom(sent)) return splitCutOff(context);
      state.cutOffAt = params.outputCap ?? reply.outputTokens;
      return 'retry';
    case 'filtered':
    case 'blocked':
      if (model.disabledReason) return 'retry';
      return request.handles?.filtered ? { kind: 'filtered' } : giveUp(state, failure);
    case 'too-large':
      if (request.handles?.tooLarge)
        return { kind: 'too-large', maxChars: model.shrink(promptChars(request.prompt), failure) };
      model.recordTooLarge(failure);
      return giveUp(state, failure);
    default:
      return 'spend-try';
  }
}

function splitCutOff({ request }: RecoveryContext): Recovery {
  return request.handles?.cutOff ? { kind: 'cut-off' } : 'spend-try';
}

/** Moves on to the next model, since this one would fail the same way again. */
function giveUp(state: RetryState, { reason }: LlmFailure): Recovery {
  state.gaveUp = { reason, general: false };
  return 'retry';
}

function searchParams({ model, state }: RecoveryContext, { key }: SentRequest): Recovery {
  return model.params.search.recordRejection(state, key) ? 'retry' : 'spend-try';
}
