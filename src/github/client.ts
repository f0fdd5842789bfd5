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

/** `status` is 0 when no answer came. */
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

const TRIES = 4;
const TIMEOUT_MS = 30_000;
const LONGEST_WAIT_MS = 5 * 60_000;
// GitHub asks for a second between writes when there are many.
const WRITES = { unspaced: 6, gapMs: 1000 };

const failure = z.object({
  status: z.number().optional(),
  errors: z.array(z.object({ type: z.string().optional() })).optional(),
  headers: z.record(z.string(), z.unknown()).optional(),
  response: z.object({ headers: z.record(z.string(), z.unknown()).optional() }).optional(),
});

/** GitHub's API with its rate limits honoured. Octokit's retry plugin is not used, since it sends a write again blindly. */
export class GitHubClient {
  readonly octokit: Octokit;
  readonly repo: ClientOptions['repo'];
  readonly #serially = pLimit(1);
  #writes = 0;
  #quietUntil = 0;

  constructor(private readonly options: ClientOptions) {
    this.repo = options.repo;
    const timed = (url: string, init: object): unknown =>
      fetch(url, { ...init, dispatcher: dispatcher(), signal: AbortSignal.timeout(TIMEOUT_MS) });
    const silent = (): void => {};
    const log = { debug: silent, info: silent, warn: silent, error: silent };
    this.octokit = new Octokit({
      auth: options.token,
      baseUrl: options.apiUrl,
      userAgent: `diffpool/${VERSION}`,
      log,
      request: { fetch: timed, log },
    });
  }

  graphql(query: string, variables: object): Promise<unknown> {
    return this.octokit.graphql(query, { ...variables, baseUrl: this.options.graphqlUrl.replace(/\/graphql$/, '') });
  }

  /** `call` is told how often it has failed. */
  read<T>(call: (failures: number) => Promise<T>, tries = TRIES): Promise<T> {
    return this.#persist(call, tries, async () => false) as Promise<T>;
  }

  /** A write that got no clear answer may have been saved. Unless it is safe to repeat, `wasSaved` must look. */
  async write(call: () => Promise<unknown>, wasSaved: () => Promise<boolean> = async () => false): Promise<void> {
    await this.#serially(async () => {
      if (++this.#writes > WRITES.unspaced) await sleep(this.options.clock, WRITES.gapMs, this.options.cancelled);
      await this.#persist(call, TRIES, wasSaved);
    });
  }

  async #persist<T>(
    call: (failures: number) => Promise<T>,
    tries: number,
    wasSaved: () => Promise<boolean>,
  ): Promise<T | undefined> {
    const { clock, log, cancelled } = this.options;
    for (let failures = 0; ; failures++) {
      const quietMs = this.#quietUntil - clock.now();
      if (quietMs > 0 && quietMs <= LONGEST_WAIT_MS) await sleep(clock, quietMs, cancelled);
      if (quietMs > LONGEST_WAIT_MS || (quietMs > 0 && cancelled.aborted)) {
        throw new GitHubError(429, `GitHub's rate limit lasts another ${Math.ceil(quietMs / 1000)} s`, quietMs);
      }
      try {
        return await call(failures);
      } catch (thrown) {
        const error = interpret(thrown, clock.now(), failures);
        if (error.limitedForMs !== undefined) {
          this.#quietUntil = Math.max(this.#quietUntil, clock.now() + error.limitedForMs);
          log.info(`GitHub asks for a wait of ${Math.ceil(error.limitedForMs / 1000)} s.`);
        } else if (error.status >= 400 && error.status < 500) throw error;
        else {
          if (failures + 1 < tries) await sleep(clock, backoffMs(clock, failures), cancelled);
          if (await wasSaved()) return undefined;
        }
        if (failures + 1 >= tries) throw error;
      }
    }
  }
}

function interpret(thrown: unknown, now: number, failures: number): GitHubError {
  const said = failure.safeParse(thrown).data ?? {};
  const headers = said.response?.headers ?? said.headers ?? {};
  const message = messageOf(thrown).replace(/ - https:\S+$/, '');
  // GraphQL answers 200, and names the trouble in its body.
  const status =
    said.status ??
    { FORBIDDEN: 403, NOT_FOUND: 404, RATE_LIMITED: 429, RATE_LIMIT: 429 }[said.errors?.[0]?.type ?? ''] ??
    0;
  const spent = headers['x-ratelimit-remaining'] === '0';
  const limited =
    status === 429 ||
    ([403, 422].includes(status) &&
      (/rate limit|abuse|too quickly/i.test(message) || 'retry-after' in headers || (spent && status === 403)));
  const untilReset = spent ? Math.max(0, Number(headers['x-ratelimit-reset']) * 1000 - now) + 1000 : Number.NaN;
  const waitMs = [Number(headers['retry-after']) * 1000, untilReset, 60_000 * 2 ** failures].find((ms) => ms >= 0);
  return new GitHubError(
    status,
    `${status ? `HTTP ${status}: ` : ''}${shorten(message, 300)}`,
    limited ? waitMs : undefined,
  );
}
