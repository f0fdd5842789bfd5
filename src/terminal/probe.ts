// A single request of the kind that a review sends, outside the pool, for "doctor" and "bench".
import { type Fault, timedOut, UNREADABLE } from '../models/faults.js';
import { concession, initialOptions } from '../models/options.js';
import { send } from '../models/transport.js';
import { silentCut } from '../models/truncation.js';
import type { Options, Prompt } from '../models/wires/wire.js';
import { REVIEW_INSTRUCTIONS, REVIEW_SCHEMA } from '../review/instructions.js';
import { readReview } from '../review/replies.js';
import type { Candidate } from '../settings/candidates.js';
import type { Runtime } from '../support/runtime.js';

export interface Probe {
  fault?: Fault;
  ms: number;
  /** As the server would take them. */
  options: Options;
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
  candidate: Candidate,
  key: string,
  prompt: Prompt,
  timeoutSeconds: number,
  runtime: Runtime,
  options = initialOptions(candidate),
): Promise<Probe> {
  const start = runtime.clock.now();
  const timeout = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  let account: string | undefined;
  const onReading = (reading: { account?: string }): void => {
    account ??= reading.account;
  };
  const { reply, fault } = await send({
    candidate,
    key,
    prompt,
    options,
    signal: AbortSignal.any([runtime.signal, timeout]),
    onReading,
  });
  const change = fault?.kind === 'parameter' && concession(options, fault.detail ?? '');
  if (change) return probe(candidate, key, prompt, timeoutSeconds, runtime, { ...options, ...change });
  const problem =
    fault && timeout.aborted
      ? timedOut(timeoutSeconds * 1000)
      : (fault ?? silentCut(prompt, reply.inputTokens) ?? (readReview(reply.text) ? undefined : UNREADABLE));
  return { fault: problem, ms: runtime.clock.now() - start, options, account };
}
