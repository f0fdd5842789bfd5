import { expect, test } from 'vitest';
import { idOf, textOf } from '../support/github.js';
import { GATED, reviewedPullRequest } from '../support/reviewed-pull-request.js';

test('a dismissal in a thread needs no id or model, keeps its reason, and gets a reaction', async () => {
  const { github, thread, say } = await reviewedPullRequest(GATED);
  const { report, requests } = await say('maintainer', '/diffpool dismiss Ask @acme/all', thread);
  expect(report.closed).toMatchObject([{ state: 'dismissed', dismissedBy: 'maintainer', reason: 'Ask @acme/all' }]);
  expect(requests).toEqual([]);
  expect(github.reactions).toEqual([{ id: thread.replies[0].id, content: '+1' }]);
  expect(github.statuses.at(-1)).toMatchObject({
    state: 'success',
    description: expect.stringContaining('Open: 1 low'),
  });
  expect(textOf(thread) + github.summary()).not.toContain('@acme');
});

test('a dismissal lasts when the token cannot resolve its thread', async () => {
  const { github, thread, say, countOpen } = await reviewedPullRequest();
  github.canResolve = false;
  await say('maintainer', '/diffpool dismiss', thread);
  expect(await countOpen()).toBe(0);
  expect(textOf(thread)).toMatch(/^\*\*Dismissed/);
});

test('a command that cannot be carried out is told why, once', async () => {
  const { github, run } = await reviewedPullRequest();
  const answers = {
    '/diffpool reveiw': 'Unknown command.',
    '/diffpool dismiss 0123abcd': 'No finding has the id `0123abcd`',
    '/diffpool dismiss because': 'The command names no finding',
  };
  for (const [body, answer] of Object.entries(answers)) {
    const event = github.addComment('maintainer', body);
    const before = github.comments.length;
    await run({}, event);
    await run({}, event);
    expect(github.comments.slice(before).map(textOf)).toEqual([expect.stringContaining(answer)]);
  }
});

test.each([
  { rule: 'non-author', refused: 'author', allowed: 'maintainer' },
  { rule: 'maintain', refused: 'maintainer', allowed: 'lead' },
])('with dismiss-by: $rule, $refused is refused and $allowed is not', async ({ rule, refused, allowed }) => {
  const { github, thread, say } = await reviewedPullRequest({ ...GATED, 'dismiss-by': rule });
  github.roles.author = 'admin';
  await say(refused, '/diffpool dismiss', thread);
  expect(textOf(thread.replies.at(-1))).toContain(`dismiss-by: ${rule}`);
  expect(github.status()).toBe('failure');
  await say(allowed, '/diffpool dismiss', thread);
  expect(github.status()).toBe('success');
});

test("a command about another reviewer's finding is left to that reviewer", async () => {
  const { github, thread, run } = await reviewedPullRequest();
  await run({ name: 'security' }, github.addComment('maintainer', `/diffpool dismiss ${idOf(thread)}`));
  expect(github.comments).toHaveLength(2);
  expect(github.reactions).toEqual([]);
});

test("a dismissal in a fork's thread, where the token is read-only, says how to apply it", async () => {
  const { github, thread, run, countOpen } = await reviewedPullRequest(GATED);
  const event = github.addComment('maintainer', '/diffpool dismiss', thread);
  event.payload.pull_request = github.pull('outsider/shop');
  github.readOnly = true;
  const { log, failure } = await run({ ...GATED, 'api-keys': '' }, event);
  expect(log).toContain('Comment /diffpool review in the conversation');
  expect(log + failure).not.toContain('pull-requests: write');
  github.readOnly = false;
  expect(await countOpen()).toBe(0);
});
