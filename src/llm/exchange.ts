import type { Clock } from '../util/clock.js';
import type { HttpCall, HttpResult, Transport } from './transport.js';
import type { TruncationDetector } from './truncation.js';

export interface ExchangeOptions {
  clock: Clock;
  transport: Transport;
  truncation: TruncationDetector;
  idleSeconds: number;
  /** For the whole request. Without it, a model may think for as long as it shows signs of life. */
  totalSeconds?: number;
}

/** Sends one request within the timeouts, and checks that the server read the whole prompt. */
export async function exchange(options: ExchangeOptions, call: HttpCall): Promise<HttpResult> {
  const { clock, idleSeconds, totalSeconds } = options;
  const timeout = new AbortController();
  const abortAfter = (seconds: number, reason: string): (() => void) =>
    clock.after(seconds * 1000, () => timeout.abort(new Error(`${reason} (${seconds} s)`)));
  const startIdleTimer = (): (() => void) => abortAfter(idleSeconds, 'the provider sent nothing within idle-timeout');
  let cancelIdle = startIdleTimer();
  const cancelTotal = totalSeconds
    ? abortAfter(totalSeconds, 'no complete answer arrived within request-timeout')
    : undefined;
  const result = await options.transport({
    ...call,
    signal: AbortSignal.any([call.signal, timeout.signal]),
    onActivity: () => {
      cancelIdle();
      cancelIdle = startIdleTimer();
    },
  });
  cancelIdle();
  cancelTotal?.();
  if (!result.failure) return { ...result, failure: options.truncation.check(call.prompt, result.reply.inputTokens) };
  if (!timeout.signal.aborted) return result;
  return { ...result, failure: { kind: 'timeout', reason: timeout.signal.reason.message } };
}
