import { messageOf } from '../util/errors.js';
import { type PullRequestHistory, type PullRequestRef, readPullRequestHistory } from './pull-request-history.js';

const STALE_MS = 2000;

/** Reads a pull request's history, and remembers the first and the latest result. It starts reading at once. */
export class HistoryReader {
  first?: PullRequestHistory;
  /** Missing when the latest read failed, with `error` as the reason. */
  latest?: PullRequestHistory;
  error = '';
  /** The read that began with the run. */
  readonly initial: Promise<PullRequestHistory | undefined>;
  #readAt = 0;

  constructor(private readonly ref: PullRequestRef) {
    this.initial = this.read();
  }

  /** Whether another run may have finished since the latest read. */
  get isStale(): boolean {
    return this.latest !== undefined && performance.now() - this.#readAt > STALE_MS;
  }

  async read(): Promise<PullRequestHistory | undefined> {
    try {
      this.latest = await readPullRequestHistory(this.ref);
      this.first ??= this.latest;
      this.#readAt = performance.now();
    } catch (error) {
      this.latest = undefined;
      this.error = messageOf(error);
    }
    return this.latest;
  }
}
