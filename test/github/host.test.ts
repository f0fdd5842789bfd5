import { describe, expect, test } from 'vitest';
import { defectLine, functionSource, titleOf } from '../support/code.js';
import { findingsIn } from '../support/provider.js';
import { setUpPullRequest } from '../support/pull-request.js';

const defective = (...names) =>
  Object.fromEntries(names.map((name) => [`${name}.ts`, functionSource(name, 4, [defectLine(name)])]));
const isReview = ({ path }) => path.endsWith('/reviews');
const DOWN = { answer: [502, { message: 'Server Error' }] };

function once(matches, fault) {
  const seen = new Set();
  return (call) => matches(call) && !seen.has(call.path) && seen.add(call.path) && fault;
}

describe('when GitHub fails', () => {
  test.each([
    ['a 502 before saving', DOWN],
    ['a 502 after saving', { ...DOWN, saved: true }],
    ['a secondary limit', { answer: [403, { message: 'secondary rate limit' }] }],
    [
      'a primary limit',
      {
        answer: [
          403,
          {},
          { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Math.ceil(Date.now() / 1000) + 30) },
        ],
      },
    ],
    ['a spam throttle', { answer: [422, { message: 'Validation Failed', errors: ['was submitted too quickly'] }] }],
  ])('each write lands once after %s', async (_, fault) => {
    const { github, run } = await setUpPullRequest({}, defective('a', 'b'));
    github.fault = once(({ path }) => /reviews|comments/.test(path), fault);
    expect([(await run()).annotated, github.reviews.length, github.threads.length, github.comments.length]).toEqual([
      false,
      1,
      2,
      1,
    ]);
  });

  test('a refused comment goes to the summary, and the others are posted', async () => {
    const { github, run } = await setUpPullRequest({}, defective('a', 'b', 'c', 'd', 'e'));
    github.refusedPaths = ['b.ts'];
    await run();
    const { report } = await run();
    expect(report.findings.map(({ placement }) => placement)).toEqual([
      'inline',
      'summary',
      'inline',
      'inline',
      'inline',
    ]);
    expect([github.threads.length, github.summary().includes('Nothing checks b')]).toEqual([4, true]);
  });

  test('a review that cannot be posted now is in the summary, and is posted by the next run', async () => {
    const { github, run } = await setUpPullRequest({}, defective('a'));
    github.fault = (call) => isReview(call) && DOWN;
    await run();
    expect([github.threads.length, github.summary().includes('Nothing checks a')]).toEqual([0, true]);
    github.fault = () => undefined;
    expect([(await run()).requests, github.threads.length]).toEqual([[], 1]);
  });

  test('a read-only token leads to annotations and names the permission', async () => {
    const { github, run } = await setUpPullRequest({}, defective('a'));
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
    github.fault = ({ path }) => path === '/graphql' && DOWN;
    expect([(await run()).failure, github.comments]).toEqual([expect.stringContaining('cannot be read'), []]);
  });

  test('a long conversation is paged through, in smaller pages if large ones time out', async () => {
    const { github, run } = await setUpPullRequest({}, defective('a'));
    for (let index = 0; index < 150; index++) github.say('author', `Remark ${index}`);
    await run();
    github.fault = ({ body }) => body.variables?.size > 30 && DOWN;
    expect([(await run()).requests, github.comments.length]).toEqual([[], 151]);
  });
});

test('a flood fits the summary, most severe inline, and none is lost over a rerun', async () => {
  const names = Array.from({ length: 150 }, (_, index) => `case${index}`);
  const head = Object.fromEntries(
    names.map((name, index) => [
      `f${index}.ts`,
      functionSource(name, 2, [defectLine(name, index % 30 ? 'medium' : 'high')]),
    ]),
  );
  const wordy = ({ isCheck, text }) =>
    !isCheck && { reply: { findings: findingsIn(text).map((found) => ({ ...found, body: '<&> '.repeat(3000) })) } };
  const { github, run } = await setUpPullRequest({}, head, { override: wordy });
  await run({ 'max-comments': 5 });
  const { report, requests } = await run({ 'max-comments': 5 });
  expect(github.threads.map(({ body }) => body.includes('**High**'))).toEqual(Array(5).fill(true));
  expect([report.counts, requests]).toEqual([{ high: 5, medium: 145, low: 0 }, []]);
  expect(names.filter((name) => !github.summary().includes(`${titleOf(name)} `))).toEqual([]);
});

describe('triggers', () => {
  const said = (login, body, issue = { number: 1, pull_request: {} }) => ({
    event: 'issue_comment',
    payload: { action: 'created', issue, comment: { id: 9000, body, user: { login } } },
  });

  test.each([
    ['an outsider', said('outsider', '/diffpool review')],
    ['a remark', said('maintainer', 'Try /diffpool review later')],
    ['an issue', said('maintainer', '/diffpool review', { number: 1 })],
    ['a merge queue', { event: 'merge_group' }],
  ])('%s is skipped, and nothing is written', async (_, options) => {
    const { github, run } = await setUpPullRequest({}, defective('a'));
    expect(await run({}, options)).toMatchObject({ status: 'skipped', failure: '', requests: [] });
    expect(github.calls.filter(({ method }) => method !== 'GET')).toEqual([]);
  });

  test('commands review, review again in full, and dismiss, each setting the commit status', async () => {
    const { github, repo, run } = await setUpPullRequest({}, defective('a'));
    const command = async (body) => (await run({ 'fail-on': 'high' }, said('maintainer', body))).requests.length;
    expect([
      await command('/diffpool review'),
      await command(' /DIFFPOOL review\r\nplease'),
      await command('/diffpool full'),
    ]).toEqual([2, 0, 2]);
    await command(/\/diffpool dismiss \w+/.exec(github.threads[0].body)[0]);
    expect(github.statuses.map(({ state }) => state)).toEqual(['failure', 'failure', 'failure', 'success']);
    expect(github.statuses[0]).toMatchObject({ sha: repo.id('feature'), context: 'diffpool' });
  });

  test('a manual run needs a pull request that exists', async () => {
    const { run } = await setUpPullRequest({}, defective('a'));
    const manual = (number) => run({ 'pr-number': number }, { event: 'workflow_dispatch' });
    expect([(await manual('')).failure, (await manual(7)).failure]).toEqual(
      Array(2).fill(expect.stringContaining('pr-number')),
    );
    expect((await manual('https://github.com/acme/shop/pull/1/files')).status).toBe('complete');
  });

  test('missing keys are explained for a fork and for Dependabot, fail a gate, and are an error elsewhere', async () => {
    const { github, run } = await setUpPullRequest({}, defective('a'));
    const keyless = (pull, inputs, event) =>
      run({ 'api-keys': '', model: '', ...inputs }, { event, payload: { pull_request: pull } });
    expect(await keyless(github.pull('outsider/shop'))).toMatchObject({
      status: 'skipped',
      failure: '',
      log: expect.stringContaining('fork'),
    });
    expect(await keyless({ ...github.pull(), user: { login: 'dependabot[bot]' } })).toMatchObject({
      status: 'skipped',
      log: expect.stringContaining('Dependabot'),
    });
    expect(await keyless(github.pull('outsider/shop'), { 'fail-on': 'high' })).toMatchObject({
      status: 'unavailable',
      failure: expect.stringContaining('fork'),
    });
    expect((await keyless(github.pull('outsider/shop'), {}, 'pull_request_target')).failure).toMatch(/^api-keys/);
    expect(github.comments).toEqual([]);
  });

  test("a header whose value is the reviewer's name does not break the summary", async () => {
    const { github, run } = await setUpPullRequest({}, defective('a'));
    for (const header of ['X-Title', 'X-Team', 'X-Team']) await run({ headers: `${header}: diffpool` });
    expect([github.comments.length, github.threads.length]).toEqual([1, 1]);
  });

  test('two names share a pull request, and "comment: false" leaves it alone', async () => {
    const { github, run } = await setUpPullRequest({}, defective('a'));
    expect((await run({ comment: false })).report.findings[0].placement).toBe('artifact');
    expect(github.calls.filter(({ method }) => method !== 'GET')).toEqual([]);
    for (const name of ['diffpool', 'diffpool security', 'diffpool']) await run({ name });
    expect([github.comments.length, github.threads.length]).toEqual([2, 2]);
  });
});
