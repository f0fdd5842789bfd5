// A single request of the kind that a review sends, outside the pool, for "doctor" and "bench".

import type { ModelConfig } from '../config/models.js';
import type { Prompt, RequestParams } from '../llm/adapters/adapter.js';
import { exchange } from '../llm/exchange.js';
import { type LlmFailure, UNREADABLE } from '../llm/failures.js';
import { adjustParams, initialParams } from '../llm/request-params.js';
import { send } from '../llm/transport.js';
import { REVIEW_INSTRUCTIONS } from '../prompts/instructions.js';
import { parseReview } from '../prompts/replies.js';
import { reviewSchema } from '../prompts/schemas.js';
import type { Runtime } from '../util/runtime.js';

export interface Probe {
  failure?: LlmFailure;
  ms: number;
  /** The parameters that the server accepted. */
  params: RequestParams;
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
    schema: reviewSchema(false),
  };
}

export async function probe(
  config: ModelConfig,
  key: string,
  prompt: Prompt,
  timeoutSeconds: number,
  runtime: Runtime,
  params = initialParams(config),
): Promise<Probe> {
  const start = runtime.clock.now();
  let account: string | undefined;
  const onRateLimits = (info: { account?: string }): void => {
    account ??= info.account;
  };
  const { reply, failure } = await exchange(
    { clock: runtime.clock, transport: send, timeoutMs: timeoutSeconds * 1000 },
    {
      config,
      key,
      prompt,
      params,
      signal: runtime.signal,
      onRateLimits,
    },
  );
  const change = failure?.kind === 'parameter' && adjustParams(params, failure.detail ?? '');
  if (change) return probe(config, key, prompt, timeoutSeconds, runtime, { ...params, ...change });
  const problem = failure ?? (parseReview(reply.text) ? undefined : UNREADABLE);
  return { failure: problem, ms: runtime.clock.now() - start, params, account };
}
