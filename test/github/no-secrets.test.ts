import { expect, test } from 'vitest';
import { defectiveFiles } from '../support/code.js';
import { setUpPullRequest } from '../support/pull-request.js';

test('missing keys are explained for a fork and for Dependabot, fail a gate, and are an error elsewhere', async () => {
  const { github, run } = await setUpPullRequest({}, defectiveFiles('a'));
  const runWithoutKeys = (pull, inputs, event) =>
    run({ 'api-keys': '', model: '', ...inputs }, { event, payload: { pull_request: pull } });
  expect(await runWithoutKeys(github.pull('outsider/shop'))).toMatchObject({
    status: 'skipped',
    failure: '',
    log: expect.stringContaining('fork'),
  });
  expect(await runWithoutKeys({ ...github.pull(), user: { login: 'dependabot[bot]' } })).toMatchObject({
    status: 'skipped',
    log: expect.stringContaining('Dependabot'),
  });
  expect(await runWithoutKeys(github.pull('outsider/shop'), { 'fail-on': 'high' })).toMatchObject({
    status: 'unavailable',
    failure: expect.stringContaining('fork'),
  });
  expect((await runWithoutKeys(github.pull('outsider/shop'), {}, 'pull_request_target')).failure).toMatch(/^api-keys/);
  expect(github.comments).toEqual([]);
});
