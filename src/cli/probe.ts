// One request on one key, for "doctor" and "bench". It goes through the same client as a review.
import type { ModelConfig } from '../config/models.js';
import type { Prompt, RequestParams } from '../llm/adapters/adapter.js';
import { LlmClient, type LlmInputs } from '../llm/client.js';
import type { LlmFailure } from '../llm/failures.js';
import { send, type Transport } from '../llm/transport.js';
import { REVIEW_INSTRUCTIONS } from '../prompts/instructions.js';
import { parseReview } from '../prompts/replies.js';
import { reviewSchema } from '../prompts/schemas.js';
import type { Runtime } from '../util/runtime.js';

export interface ProbeRequest {
  config: ModelConfig;
  key: string;
  prompt: Prompt;
  /** Which failures end the probe. The others are retried as in a review. */
  stopsAt(failure: LlmFailure): boolean;
  /** From an earlier probe of the same model. */
  params?: RequestParams;
}

export interface Probe {
  failure?: LlmFailure;
  /** The duration and the parameters of the last request. */
  ms: number;
  params?: RequestParams;
  account?: string;
  /** What a review would warn about. */
  warnings: string[];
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

export async function probe(request: ProbeRequest, inputs: LlmInputs, runtime: Runtime): Promise<Probe> {
  const { clock } = runtime;
  const result: Probe = { ms: 0, warnings: [] };
  const transport: Transport = async (call) => {
    const start = clock.now();
    const response = await send({
      ...call,
      onRateLimits: (info) => {
        result.account ??= info.account;
        call.onRateLimits?.(info);
      },
    });
    result.ms = clock.now() - start;
    result.params = call.params;
    return response;
  };
  const stop = new AbortController();
  const llm = new LlmClient(
    [{ ...request.config, keys: [request.key] }],
    { ...inputs, hedge: false, 'token-budget': 0, 'pool-url': undefined },
    {
      ...runtime,
      signal: AbortSignal.any([runtime.signal, stop.signal]),
      log: { info: () => {}, warn: (message) => result.warnings.push(message) },
    },
    { transport, params: request.params },
  );
  const answer = await llm.ask({
    prompt: request.prompt,
    read: parseReview,
    priority: 0,
    onFailure: (failure) => {
      result.failure = failure;
      if (request.stopsAt(failure)) stop.abort();
    },
  });
  await llm.close();
  if (answer.kind === 'answered') return { ...result, failure: undefined };
  const reason = answer.kind === 'failed' ? answer.reason : answer.kind;
  return { ...result, failure: result.failure ?? { kind: 'timeout', reason } };
}
