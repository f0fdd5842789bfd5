/** Time and randomness, injected so that tests and simulations can drive them. Times are epoch milliseconds. */
export interface Clock {
  now(): number;
  /** Calls `callback` after `ms`, and returns a function that cancels the call. */
  after(ms: number, callback: () => void): () => void;
  random(): number;
}

// Node.js fires a timer immediately if its delay is longer than this.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => performance.timeOrigin + performance.now(),
  after(ms, callback) {
    const timer = setTimeout(callback, Math.min(Math.ceil(ms), LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  },
  random: Math.random,
};

/** Resolves after `ms`, or as soon as `signal` aborts. */
export function sleep(clock: Clock, ms: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const finish = (): void => {
      cancel();
      signal?.removeEventListener('abort', finish);
      resolve();
    };
    const cancel = clock.after(ms, finish);
    signal?.addEventListener('abort', finish);
  });
}

/** Exponential backoff from 0.5 to 8 seconds, with 25% jitter. */
export function backoffMs(clock: Clock, earlierFailures: number): number {
  return Math.min(500 * 2 ** earlierFailures, 8000) * (0.75 + clock.random() / 2);
}
