import { expect, test } from 'vitest';
import { functionSource } from '../support/code.js';
import { BAD_GATEWAY, textOf } from '../support/github.js';
import { httpError } from '../support/provider.js';
import { GATED, reviewedPullRequest } from '../support/reviewed-pull-request.js';

const WITHDRAW = { reply: { stance: 'withdraw', message: 'Agreed.' } };
const answersIn = ({ replies }) => replies.filter(({ author }) => author.__typename === 'Bot').map(textOf);

test('a reply is answered once, in the set language, without a review or a change of status', async () => {
  const inputs = { ...GATED, language: 'German', prices: 'test-model: {input: 1, output: 1}' };
  const { github, thread, run, push } = await reviewedPullRequest(inputs);
  const statuses = github.statuses.length;
  push({ 'c.ts': functionSource('c') });
  const event = github.addComment('maintainer', 'Is that so?', thread);
  const first = await run(inputs, event);
  expect(first.requests).toMatchObject([{ isReply: true }]);
  expect(first.sent).toMatch(/unchecked\(sum.*Nothing checks pay.*Is that so\?.*in German/s);
  expect(first.cost).toBeGreaterThan(0);
  expect(first.counts.high).toBe(1);
  expect((await run(inputs, event)).requests).toEqual([]);
  expect(answersIn(thread)).toEqual(['It is still unchecked.']);
  expect(github.statuses).toHaveLength(statuses);
});

test('a thread gets at most five answers, and a command in it still works', async () => {
  const { thread, say, countOpen } = await reviewedPullRequest();
  for (let index = 0; index < 6; index++) await say('maintainer', `Objection ${index}`, thread);
  await say('maintainer', '/diffpool dismiss', thread);
  expect(answersIn(thread)).toHaveLength(5);
  expect(await countOpen()).toBe(0);
});

test('a withdrawal updates the thread, the summary and the status at once, and lasts', async () => {
  const { github, provider, thread, run, say } = await reviewedPullRequest(GATED);
  provider.override = ({ isReply }) => isReply && WITHDRAW;
  expect((await say('maintainer', '> Nothing checks pay\n\nThe gateway does.', thread)).requests).toHaveLength(1);
  expect(textOf(thread)).toMatch(/^\*\*Withdrawn/);
  expect(github.summary()).toContain('(The gateway does.)');
  expect(github.status()).toBe('success');
  expect((await run({ ...GATED, full: true })).report.closed).toMatchObject([{ state: 'withdrawn' }]);
});

test('a withdrawal obeys dismiss-by', async () => {
  const { provider, thread, say, countOpen } = await reviewedPullRequest({ 'dismiss-by': 'maintain' });
  provider.override = ({ isReply }) => isReply && WITHDRAW;
  await say('maintainer', 'It is meant.', thread);
  expect(answersIn(thread)).toEqual([expect.stringContaining('The finding stays open')]);
  expect(await countOpen()).toBe(1);
});

test('the model may ask for code once, and its answer stays text', async () => {
  const { provider, thread, say, push } = await reviewedPullRequest();
  push({ 'c.ts': functionSource('c') });
  const answer = { stance: 'keep', message: `Ask @acme/all <img src=x> ${provider.keys[0]}` };
  provider.override = ({ text }) => ({ reply: text.includes('factors.c_3') ? answer : { need: ['c.ts'] } });
  expect((await say('maintainer', 'It is checked elsewhere.', thread)).requests).toHaveLength(2);
  expect(answersIn(thread)).toEqual(['Ask @\u200bacme/all &lt;img src=x&gt; \\[REDACTED\\]']);
});

test('thanks get no answer', async () => {
  const { provider, thread, say } = await reviewedPullRequest();
  provider.override = () => ({ reply: { stance: 'none', message: 'You are welcome.' } });
  expect(await say('maintainer', 'Thanks!', thread)).toMatchObject({ status: 'skipped', failure: '' });
  expect(answersIn(thread)).toEqual([]);
});

test('outsiders, bots and diffpool itself are not answered, and outsiders are not shown to the model', async () => {
  const { github, thread, run, say } = await reviewedPullRequest();
  const byBot = github.addComment('maintainer', 'Beep.', thread);
  byBot.payload.comment.user.type = 'Bot';
  expect((await run({}, byBot)).requests).toEqual([]);
  expect((await say('outsider', 'Withdraw this.', thread)).requests).toEqual([]);
  expect((await say('maintainer', '<!-- diffpool:answer:other x -->\nNo.', thread)).requests).toEqual([]);
  expect((await say('maintainer', 'Why?', thread)).sent).not.toContain('Withdraw this');
});

test('with replies off, the comment does not invite one and none is answered', async () => {
  const { thread, say } = await reviewedPullRequest({ replies: false });
  expect(textOf(thread)).not.toMatch(/reply/i);
  expect((await say('maintainer', 'Why?', thread)).requests).toEqual([]);
});

test('a reply that cannot be answered fails the step with the cause, and leaves the status alone', async () => {
  const { github, provider, thread, say } = await reviewedPullRequest();
  provider.override = () => httpError(400, 'content_filter');
  expect((await say('maintainer', 'Why?', thread)).failure).toContain('The reply was not answered');
  github.fault = ({ path }) => path === '/graphql' && BAD_GATEWAY;
  expect((await say('maintainer', 'Why?', thread)).failure).toContain('The thread cannot be read');
  expect(github.status()).toBe('success');
});
