import { expect, test } from 'vitest';
import { defectiveFiles } from '../support/code.js';
import { setUpPullRequest } from '../support/pull-request.js';

const commentEvent = (login, body, issue = { number: 1, pull_request: {} }) => ({
  event: 'issue_comment',
  payload: { action: 'created', issue, comment: { id: 9000, body, user: { login } } },
});

test.each([
  ['a command from an outsider', commentEvent('outsider', '/diffpool review')],
  ['a comment that only mentions a command', commentEvent('maintainer', 'Try /diffpool review later')],
  ['a command on an issue', commentEvent('maintainer', '/diffpool review', { number: 1 })],
])('%s is skipped, and nothing is written', async (_, options) => {
  const { github, run } = await setUpPullRequest({}, defectiveFiles('a'));
  expect(await run({}, options)).toMatchObject({ status: 'skipped', failure: '', requests: [] });
  expect(github.calls.filter(({ method, path }) => method !== 'GET' && path !== '/graphql')).toEqual([]);
});

test('commands review, review again in full, and dismiss, each setting the commit status', async () => {
  const { github, repo, run } = await setUpPullRequest({}, defectiveFiles('a'));
  const command = (body) => run({ 'fail-on': 'high' }, github.addComment('maintainer', body));
  expect((await command('/diffpool review')).requests).toHaveLength(2);
  expect((await command(' /DIFFPOOL review\r\nplease')).requests).toHaveLength(0);
  expect((await command('/diffpool full')).requests).toHaveLength(1);
  await command(/\/diffpool dismiss \w+/.exec(github.threads[0].body)[0]);
  expect(github.statuses.map(({ state }) => state).join()).toBe('pending,failure,failure,pending,failure,success');
  expect(github.statuses[0]).toMatchObject({ sha: repo.id('feature'), context: 'diffpool' });
});

test('a manual run needs a pull request that exists', async () => {
  const { run } = await setUpPullRequest({}, defectiveFiles('a'));
  const manual = (number) => run({ 'pr-number': number }, { event: 'workflow_dispatch' });
  expect((await manual('')).failure).toContain('pr-number');
  expect((await manual(7)).failure).toContain('pr-number');
  expect((await manual('https://github.com/acme/shop/pull/1/files')).status).toBe('complete');
});
