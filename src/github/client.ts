import { Octokit } from '@octokit/rest';
import pLimit from 'p-limit';
import { fetch } from 'undici';
import * as z from 'zod';
import { backoffMs, type Clock, sleep } from '../util/clock.js';
import { messageOf } from '../util/errors.js';
import type { Log } from '../util/log.js';
import { dispatcher } from '../util/network.js';
import { shorten } from '../util/text.js';
import { VERSION } from '../util/version.js';

/** `status` is 0 when there was no response. */
export class GitHubError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly limitedForMs?: number,
  ) {
    super(message);
  }

  get forbidden(): boolean {
    return (this.status === 403 || this.status === 404) && this.limitedForMs === undefined;
  }
}

export interface ClientOptions {
  token: string;
  apiUrl: string;
  graphqlUrl: string;
  repo: { owner: string; repo: string };
  clock: Clock;
  log: Log;
  /** Ends waits and retries, once the job has been cancelled. */
  cancelled: AbortSignal;
}

const MAX_ATTEMPTS = 4;
const TIMEOUT_MS = 30_000;
const MAX_WAIT_MS = 5 * 60_000;
// GitHub asks for a second between writes when there are many.
const WRITES = { unspaced: 6, gapMs: 1000 };

const octokitErrorSchema = z.object({
  status: z.number().optional(),
  errors: z.array(z.object({ type: z.string().optional() })).optional(),
  headers: z.record(z.string(), z.unknown()).optional(),
  response: z.object({ headers: z.record(z.string(), z.unknown()).optional() }).optional(),
});

/** Calls GitHub within its rate limits. Octokit's retry plugin is not used, because it could post a comment twice. */
export class GitHubClient {
  readonly octokit: Octokit;
  readonly repo: ClientOptions['repo'];
  readonly #writeQueue = pLimit(1);
  #writes = 0;
  #limitedUntil = 0;

  constructor(private readonly options: ClientOptions) {
    this.repo = options.repo;
    const fetchWithTimeout = (url: string, init: object): unknown =>
      fetch(url, { ...init, dispatcher: dispatcher(), signal: AbortSignal.timeout(TIMEOUT_MS) });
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

  /** `call` receives the number of failed attempts so far. */
  read<T>(call: (failures: number) => Promise<T>, maxAttempts = MAX_ATTEMPTS): Promise<T> {
    return this.#withRetries(call, maxAttempts, async () => false) as Promise<T>;
  }

  /** A failed write may still have been saved. If repeating it is unsafe, pass `wasSaved` to check before a retry. */
  async write(call: () => Promise<unknown>, wasSaved: () => Promise<boolean> = async () => false): Promise<void> {
    await this.#writeQueue(async () => {
      if (++this.#writes > WRITES.unspaced) await sleep(this.options.clock, WRITES.gapMs, this.options.cancelled);
      await this.#withRetries(call, MAX_ATTEMPTS, wasSaved);
    });
  }

  async #withRetries<T>(
    call: (failures: number) => Promise<T>,
    maxAttempts: number,
    wasSaved: () => Promise<boolean>,
  ): Promise<T | undefined> {
    const { clock, log, cancelled } = this.options;
    for (let failures = 0; ; failures++) {
      const waitMs = this.#limitedUntil - clock.now();
      if (waitMs > 0 && waitMs <= MAX_WAIT_MS) await sleep(clock, waitMs, cancelled);
      if (waitMs > MAX_WAIT_MS || (waitMs > 0 && cancelled.aborted)) {
        throw new GitHubError(429, `GitHub's rate limit lasts another ${Math.ceil(waitMs / 1000)} s`, waitMs);
      }
      try {
        return await call(failures);
      } catch (thrown) {
        const error = toGitHubError(thrown, clock.now(), failures);
        if (error.limitedForMs !== undefined) {
          this.#limitedUntil = Math.max(this.#limitedUntil, clock.now() + error.limitedForMs);
          log.info(`Rate limited by GitHub. Waiting ${Math.ceil(error.limitedForMs / 1000)} s.`);
        } else if (error.status >= 400 && error.status < 500) throw error;
        else {
          if (failures + 1 < maxAttempts) await sleep(clock, backoffMs(clock, failures), cancelled);
          if (await wasSaved()) return undefined;
        }
        if (failures + 1 >= maxAttempts) throw error;
      }
    }
  }
}

function toGitHubError(thrown: unknown, now: number, failures: number): GitHubError {
  const details = octokitErrorSchema.safeParse(thrown).data ?? {};
  const headers = details.response?.headers ?? details.headers ?? {};
  const message = messageOf(thrown).replace(/ - https:\S+$/, '');
  // GraphQL responds with 200 and puts the error type in the body.
  const status =
    details.status ??
    { FORBIDDEN: 403, NOT_FOUND: 404, RATE_LIMITED: 429, RATE_LIMIT: 429 }[details.errors?.[0]?.type ?? ''] ??
    0;
  const exhausted = headers['x-ratelimit-remaining'] === '0';
  const limited =
    status === 429 ||
    ([403, 422].includes(status) &&
      (/rate limit|abuse|too quickly/i.test(message) || 'retry-after' in headers || (exhausted && status === 403)));
  const untilReset = exhausted ? Math.max(0, Number(headers['x-ratelimit-reset']) * 1000 - now) + 1000 : Number.NaN;
  const waitMs = [Number(headers['retry-after']) * 1000, untilReset, 60_000 * 2 ** failures].find((ms) => ms >= 0);
  return new GitHubError(
    status,
    `${status ? `HTTP ${status}: ` : ''}${shorten(message, 300)}`,
    limited ? waitMs : undefined,
  );
}
