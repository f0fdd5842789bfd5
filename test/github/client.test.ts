import { describe, expect, test, vi } from 'vitest';
import { GitHubClient } from '../../src/github/client.js';
import { FakeClock } from '../support/clocks.js';
import { defectiveFiles } from '../support/code.js';
import { BAD_GATEWAY } from '../support/github.js';
import { setUpPullRequest } from '../support/pull-request.js';

/** Fails the first matching call to each path. */
function failOnce(matches, fault) {
  const seen = new Set();
  return (call) => {
    if (!matches(call) || seen.has(call.path)) return false;
    seen.add(call.path);
    return fault;
  };
}

test.each([
  ['a 502 before saving', BAD_GATEWAY],
  ['a 502 after saving', { ...BAD_GATEWAY, saved: true }],
  ['a 502 with a late save', { ...BAD_GATEWAY, late: true }],
  ['a passing 422', { answer: [422, { message: 'Unprocessable', errors: ['An internal error occurred'] }] }],
  ['a secondary limit', { answer: [403, { message: 'secondary rate limit' }] }],
  [
    'a primary limit',
    {
      answer: [
        403,
        {},
        { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Math.ceil(Date.now() / 1000) + 30) },
      ],
    },
  ],
  ['a spam throttle', { answer: [422, { message: 'Validation Failed', errors: ['was submitted too quickly'] }] }],
])('each comment is posted exactly once after %s', async (_, fault) => {
  const { github, run } = await setUpPullRequest({}, defectiveFiles('a', 'b'));
  github.fault = failOnce(({ path }) => /reviews|comments/.test(path), fault);
  expect((await run()).annotated).toBe(false);
  expect(github.reviews).toHaveLength(1);
  expect(github.threads).toHaveLength(2);
  expect(github.comments).toHaveLength(1);
});

describe('on a fake clock', () => {
  const failure = (status, message = 'Server Error', headers = {}) =>
    Object.assign(new Error(message), { status, response: { headers } });

  /** `failsFor` gives a call that throws until the clock has run that long. */
  function setUp({ budgetMs = 600_000, cancelled = new AbortController().signal } = {}) {
    const clock = new FakeClock();
    const log = { info: () => {} };
    const client = new GitHubClient({ token: 't', clock, log, cancelled, deadline: clock.now() + budgetMs });
    const failsFor = (ms, error = failure(503)) =>
      vi.fn(async () => {
        if (clock.elapsed < ms) throw error;
        return 'done';
      });
    return { clock, client, failsFor };
  }

  test('an outage of 30 seconds is waited out', async () => {
    const { clock, client, failsFor } = setUp();
    expect(await clock.run(client.read(failsFor(30_000)))).toBe('done');
  });

  test('a longer outage is waited for once, and not again for each call', async () => {
    const { clock, client, failsFor } = setUp();
    await expect(clock.run(client.read(failsFor(1e9)))).rejects.toThrow('503');
    const second = failsFor(1e9);
    await expect(clock.run(client.read(second))).rejects.toThrow('503');
    expect(second).toHaveBeenCalledOnce();
  });

  test('a write that is listed 5 seconds after its error is not sent again', async () => {
    const { clock, client, failsFor } = setUp();
    const write = failsFor(1);
    await clock.run(client.write(write, { wasSaved: async () => clock.elapsed >= 5000 }));
    expect(write).toHaveBeenCalledOnce();
  });

  test("a 422 is tried again only if it is GitHub's own fault", async () => {
    const { clock, client, failsFor } = setUp();
    await expect(clock.run(client.read(failsFor(1, failure(422, 'Line could not be resolved'))))).rejects.toThrow(
      '422',
    );
    expect(await clock.run(client.read(failsFor(1, failure(422, 'An internal error occurred'))))).toBe('done');
  });

  test.each([
    { name: 'an outage', error: failure(503) },
    { name: 'a rate limit', error: failure(403, 'rate limit', { 'retry-after': '60' }) },
  ])('$name is not waited for more than 10 seconds past the time budget', async ({ error }) => {
    const { clock, client, failsFor } = setUp({ budgetMs: 5000 });
    await expect(clock.run(client.write(failsFor(1e9, error)))).rejects.toThrow(/503|rate limit/);
    expect(clock.elapsed).toBeLessThanOrEqual(15_000);
  });

  test('a cancelled run tries each write once', async () => {
    const { clock, client, failsFor } = setUp({ cancelled: AbortSignal.abort() });
    const write = failsFor(1);
    await expect(clock.run(client.write(write))).rejects.toThrow('503');
    expect(write).toHaveBeenCalledOnce();
  });
});
