import { expect, test } from 'vitest';
import { defectiveFiles, defectLine, functionSource, titleOf } from '../support/code.js';
import { BAD_GATEWAY, bot, person } from '../support/github.js';
import { findingsIn } from '../support/provider.js';
import { setUpPullRequest } from '../support/pull-request.js';

const isReview = ({ path }) => path.endsWith('/reviews');

test('a rejected comment goes to the summary, and the others are posted', async () => {
  const { github, run } = await setUpPullRequest({}, defectiveFiles('a', 'b', 'c', 'd', 'e'));
  github.rejectedPaths = ['b.ts'];
  await run();
  const { report } = await run();
  expect(report.findings.map(({ placement }) => placement)).toEqual([
    'inline',
    'summary',
    'inline',
    'inline',
    'inline',
  ]);
  expect(github.threads).toHaveLength(4);
  expect(github.summary()).toContain('Nothing checks b');
});

test('a review that cannot be posted now is in the summary, and is posted by the next run', async () => {
  const { github, run } = await setUpPullRequest({}, defectiveFiles('a'));
  github.fault = (call) => isReview(call) && BAD_GATEWAY;
  await run();
  expect(github.threads).toHaveLength(0);
  expect(github.summary()).toContain('Nothing checks a');
  github.fault = () => undefined;
  expect((await run()).requests).toEqual([]);
  expect(github.threads).toHaveLength(1);
});

test('of 150 findings the most severe go inline, the rest fit the summary, and a rerun loses none', async () => {
  const names = Array.from({ length: 150 }, (_, index) => `case${index}`);
  const head = Object.fromEntries(
    names.map((name, index) => [
      `f${index}.ts`,
      functionSource(name, 2, [defectLine(name, index % 30 ? 'medium' : 'high')]),
    ]),
  );
  const longBodies = ({ isCheck, text }) =>
    !isCheck && { reply: { findings: findingsIn(text).map((found) => ({ ...found, body: '<&> '.repeat(1200) })) } };
  const { github, run } = await setUpPullRequest({}, head, { override: longBodies });
  await run({ 'max-comments': 5 });
  const { report, requests } = await run({ 'max-comments': 5 });
  expect(github.threads.map(({ body }) => body.includes('**High**'))).toEqual(Array(5).fill(true));
  expect(report.counts).toEqual({ high: 5, medium: 145, low: 0 });
  expect(requests).toEqual([]);
  expect(names.filter((name) => !github.summary().includes(`${titleOf(name)} `))).toEqual([]);
});

test.each([
  { owner: 'a bot', viewer: bot('github-actions'), threads: 1, drafts: 0 },
  { owner: 'a person', viewer: person('maintainer'), threads: 0, drafts: 1 },
])('an unsubmitted review of $owner leaves $drafts draft, and the finding is shown', async (expected) => {
  const { github, run } = await setUpPullRequest({}, defectiveFiles('a'));
  github.viewer = expected.viewer;
  github.drafts.push(github.newComment(github.viewer, 'Half done'));
  await run();
  expect(github.threads).toHaveLength(expected.threads);
  expect(github.drafts).toHaveLength(expected.drafts);
  expect(github.summary()).toContain('Unchecked a');
});
