/** Time and chance, injected so that tests and simulations can drive them. Times are epoch milliseconds. */
export interface Clock {
  now(): number;
  /** Calls `wake` after `ms`, and returns a function that cancels the call. */
  after(ms: number, wake: () => void): () => void;
  random(): number;
}

// Node.js fires a longer timer at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => performance.timeOrigin + performance.now(),
  after(ms, wake) {
    const timer = setTimeout(wake, Math.min(Math.ceil(ms), LONGEST_TIMER_MS));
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

/** Half a second, doubling with each earlier failure up to eight, give or take a quarter. */
export function backoffMs(clock: Clock, earlierFailures: number): number {
  return Math.min(500 * 2 ** earlierFailures, 8000) * (0.75 + clock.random() / 2);
}
