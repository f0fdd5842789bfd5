// The commit status, through whole runs.
import { describe, expect, test } from 'vitest';
import { defectiveFiles, functionSource } from '../support/code.js';
import { BAD_GATEWAY, bot, idOf } from '../support/github.js';
import { setUpPullRequest } from '../support/pull-request.js';
import { GATED, reports, reviewedPullRequest } from '../support/reviewed-pull-request.js';

const CONFIG = '.github/diffpool.yml';
const asDependabot = (github) => ({
  payload: { pull_request: { ...github.pull(), user: { login: 'dependabot[bot]' } } },
});

/** Runs the action, and cancels it at its first request to the model. */
function runCancelled({ provider, run }, inputs) {
  const stop = new AbortController();
  provider.override = () => stop.abort() ?? { hang: true };
  return run(inputs, { signal: stop.signal });
}

test("a run without fail-on takes the pull request event's, even after a command that had its own", async () => {
  const { github, run } = await reviewedPullRequest(GATED);
  const command = (inputs) => run(inputs, github.addComment('maintainer', '/diffpool review'));
  await command({ 'fail-on': 'none' });
  expect(github.status()).toBe('success');
  expect((await command({})).failure).toContain('fail-on is high');
  await run({ 'pr-number': 1 }, { event: 'workflow_dispatch' });
  expect(github.status()).toBe('failure');
  await run();
  expect(github.status(), 'after fail-on was taken out of the workflow').toBe('success');
});

describe('a command without fail-on, after the summary was deleted', () => {
  async function commandAfter(inputs) {
    const { github, run } = await reviewedPullRequest(inputs);
    github.comments.length = 0;
    const command = () => run({}, github.addComment('maintainer', '/diffpool review'));
    return { github, run, command, first: await command() };
  }

  test('keeps a failed status failing, until a pull request event says otherwise', async () => {
    const { github, run, command, first } = await commandAfter(GATED);
    expect(github.status()).toBe('failure');
    expect(first.log).toContain('fail-on is not known');
    await command();
    expect(github.status()).toBe('failure');
    await run();
    await command();
    expect(github.status()).toBe('success');
  });

  test('keeps a passed status passing', async () => {
    const { github, first } = await commandAfter({});
    expect(first.report.counts.high).toBeGreaterThan(0);
    expect(github.status()).toBe('success');
  });
});

describe('a cancelled run', () => {
  test('does not leave the status pending or green', async () => {
    const pullRequest = await setUpPullRequest({}, defectiveFiles('a'));
    await runCancelled(pullRequest, {});
    expect(pullRequest.github.statuses).toMatchObject([{ state: 'pending' }, { state: 'failure' }]);
  });

  test('restores the result of a finished review', async () => {
    const pullRequest = await reviewedPullRequest();
    await runCancelled(pullRequest, { full: true });
    expect(pullRequest.github.status()).toBe('success');
    expect(pullRequest.github.summary()).toContain('Review complete');
  });
});

describe('a run without keys', () => {
  test('keeps the result of a finished review', async () => {
    const { github, run } = await reviewedPullRequest(GATED);
    await run({ 'api-keys': '' }, asDependabot(github));
    expect(github.status()).toBe('failure');
  });

  test('leaves the status alone if it cannot read whether there is one', async () => {
    const { github, run } = await reviewedPullRequest(GATED);
    github.fault = ({ path }) => path === '/graphql' && BAD_GATEWAY;
    await run({ 'api-keys': '' }, asDependabot(github));
    expect(github.status()).toBe('failure');
  });

  test('does not take a committed key, which it cannot know, for fixed', async () => {
    const { github, provider, run } = await setUpPullRequest({}, {}, { accounts: { 'plain-pool-key-0001': {} } });
    github.repo.commit('feature', { 'a.ts': `export const word = '${provider.keys[0]}';\n` });
    await run(GATED);
    expect((await run({ ...GATED, 'api-keys': '' }, asDependabot(github))).report.closed).toEqual([]);
    expect(github.status()).toBe('failure');
  });
});

test('a final status that cannot be set is a warning, but a missing permission is not', async () => {
  const { github, run } = await reviewedPullRequest();
  github.fault = ({ path }) => path.includes('/statuses/') && BAD_GATEWAY;
  expect((await run()).log).toContain('The commit status could not be set');
  github.fault = ({ path }) => path.includes('/statuses/') && { answer: [403, { message: 'Not accessible' }] };
  expect((await run()).log).not.toContain('commit status');
});

test("a merge queue's commit gets a green status without a review", async () => {
  const { github, run } = await setUpPullRequest({}, defectiveFiles('a'));
  const sha = 'a'.repeat(40);
  const queued = await run({ name: 'security' }, { event: 'merge_group', payload: { merge_group: { head_sha: sha } } });
  expect(queued).toMatchObject({ status: 'skipped', requests: [] });
  expect(github.statuses).toMatchObject([{ sha, context: 'security', state: 'success' }]);
});

test('a stacked pull request takes its rules from the branch that the stack lands on', async () => {
  const { repo, github, run } = await setUpPullRequest(
    { [CONFIG]: 'fail-on: high\n' },
    { [CONFIG]: 'exclude: [a.ts]\n' },
  );
  repo.git('branch', 'below');
  repo.commit('feature', defectiveFiles('a'));
  github.pullFields = {
    base: { ...github.pull().base, ref: 'below', sha: repo.id('below') },
    stack: { base: { ref: 'main', sha: repo.id('main') } },
  };
  expect((await run()).report.files).toEqual([{ path: 'a.ts', status: 'reviewed' }]);
  expect(github.status()).toBe('failure');
});

test('a merged pull request is skipped with that reason, and nothing on it changes', async () => {
  const { repo, github, thread, say } = await reviewedPullRequest(GATED);
  repo.git('branch', '--force', 'main', 'feature');
  github.pullFields = { state: 'closed', merged: true };
  expect(await say('maintainer', '/diffpool review')).toMatchObject({ status: 'skipped', failure: '' });
  expect(github.comments.at(-1).body).toContain('This pull request is merged');
  expect(thread.editor).toBeUndefined();
  expect(github.status()).toBe('failure');
});

test.each([
  { name: 'only repairs it', files: { [CONFIG]: 'fail-on: high\n' }, status: 'success' },
  { name: 'breaks it differently', files: { [CONFIG]: 'fail-on: never ever\n' }, status: 'error' },
  { name: 'also changes code', files: { [CONFIG]: 'fail-on: high\n', 'a.ts': functionSource('a') }, status: 'error' },
])('with a broken config file, a pull request that $name gets $status', async ({ files, status }) => {
  const { github, run } = await setUpPullRequest({ [CONFIG]: 'fail-on: [\n' }, files);
  const { requests, failure } = await run();
  expect(github.status()).toBe(status);
  expect(Boolean(failure)).toBe(status === 'error');
  expect(requests).toEqual([]);
});

test("after a switch of token, everything is reviewed again and the earlier token's thread still counts", async () => {
  const { github, provider, thread, run, say } = await reviewedPullRequest(GATED);
  github.viewer = bot('review-app');
  expect((await run(GATED)).report.files).toMatchObject([{ status: 'reviewed' }, { status: 'reviewed' }]);
  provider.override = reports();
  await run({ ...GATED, full: true });
  expect(github.threads).toHaveLength(1);
  expect(github.status()).toBe('failure');
  await say('maintainer', `/diffpool dismiss ${idOf(thread)}`);
  expect(github.status()).toBe('success');
  expect(thread.editor).toBeUndefined();
});
