import { expect, test } from 'vitest';
import { defectiveFiles } from '../support/code.js';
import { BAD_GATEWAY } from '../support/github.js';
import { setUpPullRequest } from '../support/pull-request.js';

test('a long conversation is paged through, in smaller pages if large ones time out', async () => {
  const { github, run } = await setUpPullRequest({}, defectiveFiles('a'));
  for (let index = 0; index < 150; index++) github.addComment('author', `Remark ${index}`);
  await run();
  github.fault = ({ body }) => body.variables?.size > 30 && BAD_GATEWAY;
  expect((await run()).requests).toEqual([]);
  expect(github.comments).toHaveLength(151);
});

test('null entries in the lists are passed over', async () => {
  const { github, run } = await setUpPullRequest({}, defectiveFiles('a'));
  github.nullNodes = true;
  await run();
  expect(await run()).toMatchObject({ requests: [], report: { findings: [{ placement: 'inline' }] } });
});
