import { expect, test } from 'vitest';
import { defectiveFiles } from '../support/code.js';
import { setUpPullRequest } from '../support/pull-request.js';

test("a header whose value is the reviewer's name does not break the summary", async () => {
  const { github, run } = await setUpPullRequest({}, defectiveFiles('a'));
  for (const header of ['X-Title', 'X-Team', 'X-Team']) await run({ headers: `${header}: diffpool` });
  expect(github.comments).toHaveLength(1);
  expect(github.threads).toHaveLength(1);
});

test('two names share a pull request, and "comment: false" writes nothing', async () => {
  const { github, run } = await setUpPullRequest({}, defectiveFiles('a'));
  expect((await run({ comment: false })).report.findings[0].placement).toBe('artifact');
  expect(github.calls.filter(({ method, path }) => method !== 'GET' && path !== '/graphql')).toEqual([]);
  for (const name of ['diffpool', 'diffpool security', 'diffpool']) await run({ name });
  expect(github.comments).toHaveLength(2);
  expect(github.threads).toHaveLength(2);
});
