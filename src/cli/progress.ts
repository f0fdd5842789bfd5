import type { ProgressListener } from '../review/coverage.js';
import type { RequestActivity } from '../util/runtime.js';
import { count } from '../util/text.js';
import type { Terminal } from './terminal.js';

const BAR_WIDTH = 12;
const REDRAW_MS = 250;

/** A live line that shows how far a review is, and what it waits for. It is drawn only on a terminal. */
export class Progress {
  readonly #start = performance.now();
  #ticker?: NodeJS.Timeout;
  #share = 0;
  #files?: string;
  #readActivity?: () => RequestActivity;

  constructor(private readonly terminal: Terminal) {
    if (process.stderr.isTTY) this.#ticker = setInterval(() => this.#draw(), REDRAW_MS);
  }

  readonly update: ProgressListener = (share, done, total) => {
    this.#share = share;
    this.#files = `${done} of ${count(total, 'file')}`;
  };

  readonly watchRequests = (read: () => RequestActivity): void => {
    this.#readActivity = read;
  };

  stop(): void {
    if (!this.#ticker) return;
    clearInterval(this.#ticker);
    this.#ticker = undefined;
    this.terminal.showStatus('');
  }

  #draw(): void {
    const bar = '█'.repeat(this.#share * BAR_WIDTH).padEnd(BAR_WIDTH, '░');
    const seconds = `${Math.floor((performance.now() - this.#start) / 1000)} s`;
    const parts = [seconds, this.#files, describeWait(this.#readActivity?.(), this.#share === 1)];
    this.terminal.showStatus(`${bar} ${parts.filter(Boolean).join(' · ')}`);
  }
}

export function describeWait(activity: RequestActivity | undefined, allFilesRead: boolean): string {
  if (!activity) return 'reading the change';
  const { inFlight, waiting, coolingMs } = activity;
  if (inFlight > 0) {
    const running = `waiting for ${count(inFlight, allFilesRead ? 'check' : 'answer')}`;
    return waiting > 0 ? `${running}, ${waiting} queued` : running;
  }
  if (waiting === 0) return 'gathering context';
  if (coolingMs > 0) return `rate limited, next key in ${Math.ceil(coolingMs / 1000)} s`;
  return 'waiting for a free key or a retry';
}
