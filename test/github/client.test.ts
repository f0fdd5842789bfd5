import { expect, test } from 'vitest';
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
