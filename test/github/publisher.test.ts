import { describe, expect, test } from 'vitest';
import { defectiveFiles, functionSource } from '../support/code.js';
import { BAD_GATEWAY } from '../support/github.js';
import { setUpPullRequest } from '../support/pull-request.js';
import { DEFECTIVE, FIXED, ORIGINAL } from '../support/reviewed-pull-request.js';

test('a read-only token leads to annotations and names the permission', async () => {
  const { github, run } = await setUpPullRequest({}, defectiveFiles('a'));
  github.readOnly = true;
  expect(await run()).toMatchObject({
    status: 'complete',
    failure: '',
    annotated: true,
    log: expect.stringContaining('pull-requests: write'),
  });
});

test('comments that cannot be read fail the run, since earlier findings may be open', async () => {
  const { github, run } = await setUpPullRequest({}, { 'a.ts': functionSource('a') });
  github.fault = ({ path }) => path === '/graphql' && BAD_GATEWAY;
  expect((await run()).failure).toContain('cannot be read');
  expect(github.comments).toEqual([]);
});

describe('two runs at once', () => {
  /** Runs the action, and runs `meanwhile` to its end while the first request waits for a reply. */
  async function runSlowly(meanwhile) {
    const pullRequest = await setUpPullRequest({ 'a.ts': ORIGINAL }, { 'a.ts': DEFECTIVE });
    pullRequest.provider.override = async ({ index }) => {
      if (index === 0) await meanwhile(pullRequest);
    };
    await pullRequest.run();
    return pullRequest;
  }

  test("the slow run does not overwrite a newer commit's summary", async () => {
    const { github, repo } = await runSlowly(async ({ push, run }) => {
      push({ 'a.ts': FIXED });
      await run();
    });
    expect(github.threads).toEqual([]);
    expect(github.summary()).toContain(repo.id('feature').slice(0, 7));
  });

  test('on the same commit post each finding once', async () => {
    const { github } = await runSlowly(({ run }) => run());
    expect(github.threads).toHaveLength(1);
    expect(github.comments).toHaveLength(1);
  });
});
