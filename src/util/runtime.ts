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
  /** Aborts every wait and request. Its reason is shown in the report. */
  signal: AbortSignal;
  /** The time on `clock` at which the time budget runs out. */
  deadline: number;
  /** Set by a host that shows live progress. The model client passes it a function to poll. */
  watchRequests?(read: () => RequestActivity): void;
}

/** What the requests to models are doing at one moment. */
export interface RequestActivity {
  inFlight: number;
  /** Waiting for a key, or to be tried again. */
  waiting: number;
  /** The time until the first cooling key is ready again, or 0 if none is cooling. */
  coolingMs: number;
}

export interface RunOptions {
  log: Log;
  redactor: Redactor;
  budgetSeconds: number;
  /** Where the scratch folder is created. */
  temp: string;
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;
export const CANCELLED = 'the run was cancelled';

export function isCancelled({ signal }: Pick<Runtime, 'signal'>): boolean {
  return signal.reason === CANCELLED;
}

/** Runs `work` with a scratch folder, and a signal that aborts on SIGINT, SIGTERM or the end of the time budget. */
export async function withRuntime<T>(
  { log, redactor, budgetSeconds, temp }: RunOptions,
  work: (runtime: Runtime, scratch: string, cancelled: AbortSignal) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  const cancelled = new AbortController();
  setMaxListeners(0, stop.signal);
  const cancel = (): void => {
    stop.abort(CANCELLED);
    cancelled.abort();
  };
  // The listeners run once, so a second signal ends the process.
  for (const name of STOP_SIGNALS) process.once(name, cancel);
  const cancelTimer = systemClock.after(budgetSeconds * 1000, () =>
    stop.abort('time-budget ran out; raise it, or run again to continue'),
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
