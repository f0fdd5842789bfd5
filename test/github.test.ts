import { describe, expect, test } from 'vitest';
import { flaw, routine, titleOf } from './support/code.js';
import { findingsIn } from './support/provider.js';
import { scene } from './support/scene.js';

const flawed = (...names) => Object.fromEntries(names.map((name) => [`${name}.ts`, routine(name, 4, [flaw(name)])]));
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
    const { hub, run } = await scene({}, flawed('a', 'b'));
    hub.fault = once(({ path }) => /reviews|comments/.test(path), fault);
    expect([(await run()).annotated, hub.reviews.length, hub.threads.length, hub.comments.length]).toEqual([
      false,
      1,
      2,
      1,
    ]);
  });

  test('a refused comment goes to the summary, and the others are posted', async () => {
    const { hub, run } = await scene({}, flawed('a', 'b', 'c', 'd', 'e'));
    hub.refusedPaths = ['b.ts'];
    await run();
    const { report } = await run();
    expect(report.findings.map(({ placement }) => placement)).toEqual([
      'inline',
      'summary',
      'inline',
      'inline',
      'inline',
    ]);
    expect([hub.threads.length, hub.summary().includes('Nothing checks b')]).toEqual([4, true]);
  });

  test('a review that cannot be posted now is in the summary, and is posted by the next run', async () => {
    const { hub, run } = await scene({}, flawed('a'));
    hub.fault = (call) => isReview(call) && DOWN;
    await run();
    expect([hub.threads.length, hub.summary().includes('Nothing checks a')]).toEqual([0, true]);
    hub.fault = () => undefined;
    expect([(await run()).requests, hub.threads.length]).toEqual([[], 1]);
  });

  test('a read-only token leads to annotations and names the permission', async () => {
    const { hub, run } = await scene({}, flawed('a'));
    hub.readOnly = true;
    expect(await run()).toMatchObject({
      status: 'complete',
      failure: '',
      annotated: true,
      log: expect.stringContaining('pull-requests: write'),
    });
  });

  test('comments that cannot be read fail the run, since earlier findings may be open', async () => {
    const { hub, run } = await scene({}, { 'a.ts': routine('a') });
    hub.fault = ({ path }) => path === '/graphql' && DOWN;
    expect([(await run()).failure, hub.comments]).toEqual([expect.stringContaining('cannot be read'), []]);
  });

  test('a long conversation is paged through, in smaller pages if large ones time out', async () => {
    const { hub, run } = await scene({}, flawed('a'));
    for (let index = 0; index < 150; index++) hub.say('author', `Remark ${index}`);
    await run();
    hub.fault = ({ body }) => body.variables?.size > 30 && DOWN;
    expect([(await run()).requests, hub.comments.length]).toEqual([[], 151]);
  });
});

test('a flood fits the summary, most severe inline, and none is lost over a rerun', async () => {
  const names = Array.from({ length: 150 }, (_, index) => `case${index}`);
  const head = Object.fromEntries(
    names.map((name, index) => [`f${index}.ts`, routine(name, 2, [flaw(name, index % 30 ? 'medium' : 'high')])]),
  );
  const wordy = ({ isCheck, text }) =>
    !isCheck && { says: { findings: findingsIn(text).map((found) => ({ ...found, body: '<&> '.repeat(3000) })) } };
  const { hub, run } = await scene({}, head, { twist: wordy });
  await run({ 'max-comments': 5 });
  const { report, requests } = await run({ 'max-comments': 5 });
  expect(hub.threads.map(({ body }) => body.includes('**High**'))).toEqual(Array(5).fill(true));
  expect([report.counts, requests]).toEqual([{ high: 5, medium: 145, low: 0 }, []]);
  expect(names.filter((name) => !hub.summary().includes(`${titleOf(name)} `))).toEqual([]);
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
    const { hub, run } = await scene({}, flawed('a'));
    expect(await run({}, options)).toMatchObject({ status: 'skipped', failure: '', requests: [] });
    expect(hub.calls.filter(({ method }) => method !== 'GET')).toEqual([]);
  });

  test('commands review, review again in full, and dismiss, each setting the commit status', async () => {
    const { hub, repo, run } = await scene({}, flawed('a'));
    const command = async (body) => (await run({ 'fail-on': 'high' }, said('maintainer', body))).requests.length;
    expect([
      await command('/diffpool review'),
      await command(' /DIFFPOOL review\r\nplease'),
      await command('/diffpool full'),
    ]).toEqual([2, 0, 2]);
    await command(/\/diffpool dismiss \w+/.exec(hub.threads[0].body)[0]);
    expect(hub.statuses.map(({ state }) => state)).toEqual(['failure', 'failure', 'failure', 'success']);
    expect(hub.statuses[0]).toMatchObject({ sha: repo.id('feature'), context: 'diffpool' });
  });

  test('a manual run needs a pull request that exists', async () => {
    const { run } = await scene({}, flawed('a'));
    const manual = (number) => run({ 'pr-number': number }, { event: 'workflow_dispatch' });
    expect([(await manual('')).failure, (await manual(7)).failure]).toEqual(
      Array(2).fill(expect.stringContaining('pr-number')),
    );
    expect((await manual('https://github.com/acme/shop/pull/1/files')).status).toBe('complete');
  });

  test('missing keys are explained for a fork and for Dependabot, fail a gate, and are an error elsewhere', async () => {
    const { hub, run } = await scene({}, flawed('a'));
    const keyless = (pull, inputs, event) =>
      run({ 'api-keys': '', model: '', ...inputs }, { event, payload: { pull_request: pull } });
    expect(await keyless(hub.pull('outsider/shop'))).toMatchObject({
      status: 'skipped',
      failure: '',
      log: expect.stringContaining('fork'),
    });
    expect(await keyless({ ...hub.pull(), user: { login: 'dependabot[bot]' } })).toMatchObject({
      status: 'skipped',
      log: expect.stringContaining('Dependabot'),
    });
    expect(await keyless(hub.pull('outsider/shop'), { 'fail-on': 'high' })).toMatchObject({
      status: 'unavailable',
      failure: expect.stringContaining('fork'),
    });
    expect((await keyless(hub.pull('outsider/shop'), {}, 'pull_request_target')).failure).toMatch(/^api-keys/);
    expect(hub.comments).toEqual([]);
  });

  test("a header whose value is the reviewer's name does not break the summary", async () => {
    const { hub, run } = await scene({}, flawed('a'));
    for (const header of ['X-Title', 'X-Team', 'X-Team']) await run({ headers: `${header}: diffpool` });
    expect([hub.comments.length, hub.threads.length]).toEqual([1, 1]);
  });

  test('two names share a pull request, and "comment: false" leaves it alone', async () => {
    const { hub, run } = await scene({}, flawed('a'));
    expect((await run({ comment: false })).report.findings[0].placement).toBe('artifact');
    expect(hub.calls.filter(({ method }) => method !== 'GET')).toEqual([]);
    for (const name of ['diffpool', 'diffpool security', 'diffpool']) await run({ name });
    expect([hub.comments.length, hub.threads.length]).toEqual([2, 2]);
  });
});
