import * as z from 'zod';
import { messageOf } from '../util/errors.js';
import { shorten } from '../util/text.js';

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

  /** The same request may succeed later. GitHub reports some of its own faults as 422. */
  get temporary(): boolean {
    const isRefusal = this.status >= 400 && this.status < 500;
    return !isRefusal || this.limitedForMs !== undefined || /internal error|try again/i.test(this.message);
  }
}

const octokitErrorSchema = z.object({
  status: z.number().optional(),
  errors: z.array(z.object({ type: z.string().optional() })).optional(),
  headers: z.record(z.string(), z.unknown()).optional(),
  response: z.object({ headers: z.record(z.string(), z.unknown()).optional() }).optional(),
});

export function toGitHubError(thrown: unknown, now: number, failures: number): GitHubError {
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
