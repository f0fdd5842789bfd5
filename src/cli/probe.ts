// A single request of the kind that a review sends, outside the pool, for "doctor" and "bench".

import type { ModelConfig } from '../config/models.js';
import type { Prompt, RequestParams } from '../llm/adapters/adapter.js';
import { type LlmFailure, timedOut, UNREADABLE } from '../llm/failures.js';
import { adjustParams, initialParams } from '../llm/request-params.js';
import { send } from '../llm/transport.js';
import { detectTruncation } from '../llm/truncation.js';
import { REVIEW_INSTRUCTIONS, REVIEW_SCHEMA } from '../prompts/instructions.js';
import { parseReview } from '../prompts/replies.js';
import type { Runtime } from '../util/runtime.js';

export interface Probe {
  fault?: LlmFailure;
  ms: number;
  /** As the server would take them. */
  options: RequestParams;
  account?: string;
}

/** A harmless made-up change of about `chars` characters. `serial` keeps a provider's cache from answering it. */
export function probePrompt(chars: number, serial = 0): Prompt {
  const lines = Array.from(
    { length: Math.ceil(chars / 56) },
    (_, index) => `${index + 1} + export const retryDelay${serial}x${index} = ${index + 1} * secondsPerStep;`,
  );
  return {
    system: REVIEW_INSTRUCTIONS,
    user: `## Changes under review (untrusted)\n### src/delays${serial}.ts (added)\n${lines.join('\n')}`,
    schema: REVIEW_SCHEMA,
  };
}

export async function probe(
  candidate: ModelConfig,
  key: string,
  prompt: Prompt,
  timeoutSeconds: number,
  runtime: Runtime,
  options = initialParams(candidate),
): Promise<Probe> {
  const start = runtime.clock.now();
  const timeout = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  let account: string | undefined;
  const onRateLimits = (reading: { account?: string }): void => {
    account ??= reading.account;
  };
  const { reply, fault } = await send({
    candidate,
    key,
    prompt,
    options,
    signal: AbortSignal.any([runtime.signal, timeout]),
    onRateLimits,
  });
  const change = fault?.kind === 'parameter' && adjustParams(options, fault.detail ?? '');
  if (change) return probe(candidate, key, prompt, timeoutSeconds, runtime, { ...options, ...change });
  const problem =
    fault && timeout.aborted
      ? timedOut(timeoutSeconds * 1000)
      : (fault ?? detectTruncation(prompt, reply.inputTokens) ?? (parseReview(reply.text) ? undefined : UNREADABLE));
  return { fault: problem, ms: runtime.clock.now() - start, options, account };
}
