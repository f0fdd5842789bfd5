// How findings close, and how they must not, through whole runs.
import { describe, expect, test } from 'vitest';
import { defectLine, functionSource } from '../support/code.js';
import { textOf } from '../support/github.js';
import { httpError } from '../support/provider.js';
import { setUpPullRequest } from '../support/pull-request.js';
import { DEFECTIVE, FIXED, GATED, ORIGINAL, reports, reviewedPullRequest } from '../support/reviewed-pull-request.js';

const BAD_FIX = DEFECTIVE.replace(defectLine('pay'), `${defectLine('pay')} // soon`);

test.each([
  { name: 'its file leaves the pull request', act: ({ push }) => push({ 'a.ts': ORIGINAL }) },
  {
    name: 'the base branch excludes its file',
    act: ({ repo }) => repo.commit('main', { '.github/diffpool.yml': 'exclude: [a.ts]\n' }),
  },
  {
    name: 'its lines land on the base branch',
    act({ repo, push }) {
      repo.commit('main', { 'a.ts': DEFECTIVE });
      repo.rebase();
      push({ 'a.ts': DEFECTIVE + functionSource('more') });
    },
  },
])('a finding is obsolete, and not fixed, when $name', async ({ act }) => {
  const pullRequest = await reviewedPullRequest(GATED);
  act(pullRequest);
  expect((await pullRequest.run(GATED)).report.closed).toMatchObject([
    { state: 'obsolete', reason: expect.any(String) },
  ]);
  expect(textOf(pullRequest.thread)).toMatch(/^\*\*Obsolete/);
  expect(pullRequest.github.status()).toBe('success');
});

test.each([
  { name: 'vendor/', files: { 'a.ts': null, 'vendor/a.ts': DEFECTIVE } },
  { name: 'a minified file, with an edit', files: { 'a.ts': ORIGINAL, 'pay.min.js': BAD_FIX } },
])('a finding stays open when its code moves to $name', async ({ files }) => {
  const { github, thread, push, countOpen } = await reviewedPullRequest(GATED);
  push(files);
  expect(await countOpen()).toBe(1);
  expect(await countOpen(), 'on a second run').toBe(1);
  expect(textOf(thread)).toMatch(/^\*\*Still open.*not reviewed/);
  expect(github.status()).toBe('failure');
});

describe('resolving a thread after its lines changed', () => {
  test.each([
    { name: 'the fix does not work', files: { 'a.ts': BAD_FIX } },
    { name: 'the code only moved to vendor/', files: { 'a.ts': null, 'vendor/a.ts': DEFECTIVE } },
  ])('reopens it and names the command if $name', async ({ files }) => {
    const { thread, push, countOpen } = await reviewedPullRequest();
    push(files);
    thread.resolvedBy = 'maintainer';
    expect(await countOpen()).toBe(1);
    expect(textOf(thread)).toMatch(/^\*\*Still open.*\/diffpool dismiss/);
    expect(thread.resolvedBy).toBeUndefined();
  });

  test('ends as fixed, and not as dismissed, if the fix works', async () => {
    const { thread, push, run } = await reviewedPullRequest();
    push({ 'a.ts': FIXED });
    thread.resolvedBy = 'maintainer';
    expect((await run()).report.closed).toMatchObject([{ state: 'fixed' }]);
  });

  test('is no dismissal if the change could not be reviewed and is then reverted', async () => {
    const { thread, provider, push, countOpen } = await reviewedPullRequest();
    push({ 'a.ts': FIXED });
    thread.resolvedBy = 'maintainer';
    provider.override = () => httpError(400, 'content_filter');
    expect(await countOpen()).toBe(1);
    expect(textOf(thread)).toContain('until its changed lines have been reviewed');
    provider.override = undefined;
    push({ 'a.ts': DEFECTIVE });
    expect(await countOpen()).toBe(1);
  });
});

test('a fixed defect that returns on a slightly different line reopens its thread', async () => {
  const { github, push, countOpen } = await reviewedPullRequest();
  push({ 'a.ts': FIXED });
  expect(await countOpen()).toBe(0);
  push({ 'a.ts': BAD_FIX });
  expect(await countOpen()).toBe(1);
  expect(github.threads).toMatchObject([{ resolvedBy: undefined }]);
});

test('a dismissed finding does not swallow a second defect on its line', async () => {
  const { github, thread, push, run, say } = await reviewedPullRequest(GATED);
  await say('maintainer', '/diffpool dismiss', thread);
  push({ 'a.ts': DEFECTIVE.replace(defectLine('pay'), `${defectLine('pay')} ${defectLine('tax')}`) });
  const { findings } = (await run(GATED)).report;
  expect(findings.filter(({ id }) => id)).toMatchObject([{ title: 'Unchecked tax', placement: 'inline' }]);
  expect(github.status()).toBe('failure');
});

test('a defect seen in two files is posted once, and stays open while one place is left', async () => {
  const source = (name, extra = [defectLine('pay')]) => functionSource(name, 4, extra);
  const { github, run, push } = await setUpPullRequest({}, { 'a.ts': source('a'), 'b.ts': source('b') });
  await run();
  expect(github.threads).toMatchObject([{ path: 'a.ts', body: expect.stringContaining('Also at `b.ts:5`') }]);
  push({ 'a.ts': source('a', []) });
  expect((await run()).report).toMatchObject({ counts: { high: 1 }, closed: [], findings: [{ path: 'b.ts' }] });
  push({ 'b.ts': source('b', []) });
  expect((await run()).report.closed).toMatchObject([{ state: 'fixed' }]);
  expect(github.threads).toHaveLength(1);
});

test('a finding on a removed line is obsolete when the base branch removes that line too', async () => {
  const finding = { path: 'a.ts', quote: 'guard(owner);', severity: 'high', title: 'T', body: 'B' };
  const { repo, github, provider, run, push } = await setUpPullRequest(
    { 'a.ts': functionSource('pay', 8, ['guard(owner);']) },
    { 'a.ts': functionSource('pay', 8), 'b.ts': functionSource('b') },
    { override: reports(finding) },
  );
  await run();
  expect(github.threads).toMatchObject([{ side: 'LEFT' }]);
  provider.override = reports();
  repo.commit('main', { 'a.ts': functionSource('pay', 8) });
  repo.rebase();
  push({});
  expect((await run()).report.closed).toMatchObject([{ state: 'obsolete' }]);
});

test('a closed finding offers no one-click fix', async () => {
  const finding = {
    path: 'a.ts',
    quote: defectLine('pay'),
    severity: 'high',
    title: 'T',
    suggestion: '  sum = check(sum);',
  };
  const { github, run } = await setUpPullRequest({}, { 'a.ts': DEFECTIVE }, { override: reports(finding) });
  await run();
  const [thread] = github.threads;
  expect(thread.body).toContain('```suggestion');
  await run({}, github.addComment('maintainer', '/diffpool dismiss', thread));
  expect(thread.body).not.toContain('```suggestion');
});
