import { Octokit } from '@octokit/rest';
import pLimit from 'p-limit';
import { fetch } from 'undici';
import { backoffMs, type Clock, sleep } from '../util/clock.js';
import type { Log } from '../util/log.js';
import { dispatcher } from '../util/network.js';
import { VERSION } from '../util/version.js';
import { GitHubError, toGitHubError } from './errors.js';

export interface ClientOptions {
  token: string;
  apiUrl: string;
  graphqlUrl: string;
  repo: { owner: string; repo: string };
  clock: Clock;
  log: Log;
  /** The time on `clock` at which the time budget runs out. */
  deadline: number;
  /** Ends waits and retries, once the job has been cancelled. */
  cancelled: AbortSignal;
}

export interface CallOptions {
  /** False for a call that is not worth waiting for. */
  retry?: boolean;
  /** A failed write may still have been saved. If repeating it is unsafe, this tells before a retry. */
  wasSaved?(): Promise<boolean>;
}

const TIMEOUT_MS = { usual: 30_000, afterDeadline: 8000 };
const OUTAGE_MS = 40_000;
// GitHub may list a write only this long after it reported an error for it.
const LATE_WRITE_MS = 6000;
// A review that used its whole time budget still has this long to wait for GitHub.
const GRACE_MS = 10_000;
const MAX_LIMIT_WAIT_MS = 5 * 60_000;
// These are tried only a few times, since they do not mean that GitHub is down.
const MAX_REFUSALS = 4;
// GitHub asks for a second between writes when there are many.
const WRITES = { unspaced: 6, gapMs: 1000 };

/** Calls GitHub within its rate limits. Octokit's retry plugin is not used, because it could post a comment twice. */
export class GitHubClient {
  readonly octokit: Octokit;
  readonly repo: ClientOptions['repo'];
  readonly #writeQueue = pLimit(1);
  #writes = 0;
  #limitedUntil = 0;
  /** Since when every call has failed. An outage is waited out once, and not again for each call. */
  #failingSince?: number;

  constructor(private readonly options: ClientOptions) {
    this.repo = options.repo;
    const fetchWithTimeout = (url: string, init: object): unknown => {
      const timeoutMs = Math.min(TIMEOUT_MS.usual, Math.max(TIMEOUT_MS.afterDeadline, this.#msLeft()));
      return fetch(url, { ...init, dispatcher: dispatcher(), signal: AbortSignal.timeout(Math.ceil(timeoutMs)) });
    };
    const silent = (): void => {};
    const log = { debug: silent, info: silent, warn: silent, error: silent };
    this.octokit = new Octokit({
      auth: options.token,
      baseUrl: options.apiUrl,
      userAgent: `diffpool/${VERSION}`,
      log,
      request: { fetch: fetchWithTimeout, log },
    });
  }

  graphql(query: string, variables: object): Promise<unknown> {
    return this.octokit.graphql(query, { ...variables, baseUrl: this.options.graphqlUrl.replace(/\/graphql$/, '') });
  }

  /** Whether writes that the next run can make up for should be left to it. */
  get isOutOfTime(): boolean {
    return this.options.cancelled.aborted || this.#msLeft() <= 0;
  }

  /** `call` receives the number of failed attempts so far. */
  read<T>(call: (failures: number) => Promise<T>, options: Pick<CallOptions, 'retry'> = {}): Promise<T> {
    return this.#withRetries(call, options) as Promise<T>;
  }

  async write(call: () => Promise<unknown>, options: CallOptions = {}): Promise<void> {
    await this.#writeQueue(async () => {
      if (++this.#writes > WRITES.unspaced) await sleep(this.options.clock, WRITES.gapMs, this.options.cancelled);
      await this.#withRetries(call, options);
    });
  }

  #msLeft(): number {
    return this.options.deadline + GRACE_MS - this.options.clock.now();
  }

  async #withRetries<T>(call: (failures: number) => Promise<T>, options: CallOptions): Promise<T | undefined> {
    const { clock, log, cancelled } = this.options;
    const { retry = true, wasSaved } = options;
    const start = clock.now();
    await this.#waitForLimit();
    for (let failures = 0; ; failures++) {
      try {
        const result = await call(failures);
        this.#failingSince = undefined;
        return result;
      } catch (thrown) {
        const error = toGitHubError(thrown, clock.now(), failures);
        if (!error.temporary) throw error;
        if (error.limitedForMs !== undefined) {
          this.#limitedUntil = Math.max(this.#limitedUntil, clock.now() + error.limitedForMs);
          log.info(`Rate limited by GitHub for ${Math.ceil(error.limitedForMs / 1000)} s.`);
        }
        const isOutage = error.status === 0 || error.status >= 500;
        if (isOutage && retry) this.#failingSince ??= clock.now();
        const failingMs = clock.now() - Math.min(start, this.#failingSince ?? start);
        const waitMs = isOutage && wasSaved ? LATE_WRITE_MS : backoffMs(clock, failures);
        const isSpent = isOutage ? failingMs > OUTAGE_MS : failures + 1 >= MAX_REFUSALS;
        if (!retry || isSpent || cancelled.aborted || waitMs > this.#msLeft()) throw error;
        await sleep(clock, waitMs, cancelled);
        await this.#waitForLimit();
        // Another run may have made the same write during the wait.
        if (await wasSaved?.()) return undefined;
      }
    }
  }

  async #waitForLimit(): Promise<void> {
    const { clock, cancelled } = this.options;
    const waitMs = this.#limitedUntil - clock.now();
    if (waitMs <= 0) return;
    if (waitMs <= Math.min(MAX_LIMIT_WAIT_MS, this.#msLeft())) {
      await sleep(clock, waitMs, cancelled);
      if (!cancelled.aborted) return;
    }
    throw new GitHubError(429, `GitHub's rate limit lasts another ${Math.ceil(waitMs / 1000)} s`, waitMs);
  }
}
