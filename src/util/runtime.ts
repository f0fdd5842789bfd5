import { setMaxListeners } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Clock, systemClock } from './clock.js';
import type { Log } from './log.js';
import type { Redactor } from './redactor.js';

/** What every stage of a run may use. */
export interface Runtime {
  clock: Clock;
  log: Log;
  redactor: Redactor;
  /** Reaches every wait and request. Its reason is a phrase for the report. */
  signal: AbortSignal;
  /** When `signal` aborts for want of time, by `clock`. */
  deadline: number;
}

export interface RunOptions {
  log: Log;
  redactor: Redactor;
  budgetSeconds: number;
  /** Where the scratch folder is made. */
  temp: string;
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Runs `work` with a scratch folder, and with a signal that the time budget or a request to stop aborts. */
export async function withRuntime<T>(
  { log, redactor, budgetSeconds, temp }: RunOptions,
  work: (runtime: Runtime, scratch: string, cancelled: AbortSignal) => Promise<T>,
): Promise<T> {
  const [stop, cancelled] = [new AbortController(), new AbortController()];
  setMaxListeners(0, stop.signal);
  const cancel = (): void => {
    stop.abort('the run was cancelled');
    cancelled.abort();
  };
  // A second request to stop finds no listener, and ends the process.
  for (const name of STOP_SIGNALS) process.once(name, cancel);
  const cancelTimer = systemClock.after(budgetSeconds * 1000, () =>
    stop.abort('time-budget ran out; raise it, or run again to go on'),
  );
  const deadline = systemClock.now() + budgetSeconds * 1000;
  const scratch = await mkdtemp(join(temp, 'diffpool-'));
  try {
    return await work({ clock: systemClock, log, redactor, signal: stop.signal, deadline }, scratch, cancelled.signal);
  } finally {
    cancelTimer();
    for (const name of STOP_SIGNALS) process.off(name, cancel);
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
