import type { Clock } from '../util/clock.js';
import { timedOut } from './failures.js';
import type { HttpCall, HttpResult, Transport } from './transport.js';
import { detectTruncation } from './truncation.js';

export interface ExchangeOptions {
  clock: Clock;
  transport: Transport;
  timeoutMs: number;
}

/** Sends one request within the timeout, and checks that the server read the whole prompt. */
export async function exchange({ clock, transport, timeoutMs }: ExchangeOptions, call: HttpCall): Promise<HttpResult> {
  const timeout = new AbortController();
  const cancelTimeout = clock.after(timeoutMs, () => timeout.abort());
  const result = await transport({ ...call, signal: AbortSignal.any([call.signal, timeout.signal]) });
  cancelTimeout();
  if (!result.failure) return { ...result, failure: detectTruncation(call.prompt, result.reply.inputTokens) };
  return timeout.signal.aborted ? { ...result, failure: timedOut(timeoutMs) } : result;
}
