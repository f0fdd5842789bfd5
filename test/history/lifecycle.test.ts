import { describe, expect, test } from 'vitest';
import { change, defectLine, functionSource } from '../support/code.js';
import { person } from '../support/github.js';
import { simulatePullRequest } from '../support/history.js';
import { findingsIn, httpError } from '../support/provider.js';
import { setUpPullRequest } from '../support/pull-request.js';

const OLD = functionSource('old', 12);
const DEFECTIVE = OLD + functionSource('pay', 8, [defectLine('pay')]);
const FIXED = OLD + functionSource('pay', 8);
const BLIND = ({ isCheck }) => !isCheck && { reply: { findings: [] } };
const REWORDED = ({ isCheck, text }) =>
  !isCheck && {
    reply: { findings: findingsIn(text).map((found) => ({ ...found, title: 'Other words', body: 'Entirely.' })) },
  };

async function reviewed(inputs) {
  const made = await setUpPullRequest(
    { 'a.ts': OLD },
    { 'a.ts': DEFECTIVE, 'b.ts': functionSource('b', 4, [defectLine('minor', 'low')]) },
  );
  const open = async (more) => (await made.run({ ...inputs, ...more })).report.counts.high;
  expect(await open()).toBe(1);
  return { ...made, open };
}

describe('only what is new is reviewed', () => {
  test('a rerun, other keys and a clean rebase cost nothing', async () => {
    const { repo, github, run } = await reviewed();
    const rerun = await run({ 'api-keys': 'another-key-entirely', 'base-url': 'http://127.0.0.1:9/v1' });
    repo.commit('main', { 'a.ts': functionSource('landed') + OLD.replace('old_11', 'old_eleven') });
    repo.rebase();
    const rebased = await run();
    expect(
      [rerun, rebased].map(({ status, requests, report }) => [
        status,
        requests.length,
        report.counts.high,
        report.earlierRuns.length,
      ]),
    ).toEqual(Array(2).fill(['complete', 0, 1, 1]));
    expect([github.reviews.length, github.comments.length]).toEqual([1, 1]);
  });

  test('a push costs its own files, and other settings or "full" cost all', async () => {
    const { run, push } = await reviewed();
    const reviewedIn = async (inputs) =>
      (await run(inputs)).report.files.filter(({ status }) => status === 'reviewed').length;
    push({ 'b.ts': functionSource('b') });
    expect([
      await reviewedIn(),
      await reviewedIn({ full: true }),
      await reviewedIn({ model: 'other' }),
      await reviewedIn({ model: 'other', instructions: 'New.' }),
    ]).toEqual([1, 2, 2, 2]);
  });

  test('the same line moved between like neighbours is a new change', async () => {
    const twins = (first, second) => `a();\nlock();\n${first}work();\nb();\nlock();\n${second}work();\n`;
    const { run, push } = await setUpPullRequest({ 'a.ts': twins('', '') }, { 'a.ts': twins('unlock();\n', '') });
    await run();
    push({ 'a.ts': twins('', 'unlock();\n') });
    expect((await run()).requests).toHaveLength(1);
  });

  test('a cancelled review publishes what it has, and the next resumes', async () => {
    const { base, head } = change(12, 1200);
    const stop = new AbortController();
    const { run, provider } = await setUpPullRequest(base, head, {
      override: ({ index }) => index === 4 && (stop.abort('cancelled') ?? { hang: true }),
    });
    const first = await run(
      { 'max-in-flight': 1, 'api-keys': provider.keys[0], 'max-chunk-chars': 12_000 },
      { signal: stop.signal },
    );
    const second = await run();
    const paths = ({ report }, status) => report.files.filter((file) => file.status === status).map(({ path }) => path);
    expect([first.status, second.status, second.report.counts.high]).toEqual(['partial', 'complete', 3]);
    expect(paths(second, 'reviewed')).toEqual(paths(first, 'failed'));
  });

  test.each([
    [
      'edited by someone else',
      (summary) => Object.assign(summary, { body: `Fine.\n${summary.body}`, editor: person('author') }),
    ],
    ['damaged', (summary) => Object.assign(summary, { body: summary.body.replace(/.{8}(?=.{20} -->)/, '') })],
    ["a copy in someone else's comment", (summary) => Object.assign(summary, { author: person('author') })],
  ])('state that is %s is not trusted', async (_, tamper) => {
    const { github, run, provider } = await reviewed();
    tamper(github.comments[0]);
    provider.override = BLIND;
    const { report } = await run();
    expect([report.files.map(({ status }) => status), report.counts.high, github.threads.length]).toEqual([
      ['reviewed', 'reviewed'],
      1,
      1,
    ]);
    expect(github.summary().match(/^### /gm)).toHaveLength(1);
  });
});

describe('a finding', () => {
  test.each([
    ['reworded and moved', { 'a.ts': functionSource('above') + DEFECTIVE }],
    ['in a renamed file', { 'a.ts': null, 'c.ts': DEFECTIVE }],
    ['in code that moved to another file', { 'a.ts': OLD, 'c.ts': functionSource('pay', 8, [defectLine('pay')]) }],
    [
      'on a line that was edited and is still wrong',
      { 'a.ts': DEFECTIVE.replace(defectLine('pay'), `${defectLine('pay')} // soon`) },
    ],
  ])('keeps its identity when %s', async (_, files) => {
    const { github, provider, push, open } = await reviewed();
    provider.override = REWORDED;
    push(files);
    expect([await open(), github.threads.length, github.threads[0].resolvedBy]).toEqual([1, 1, undefined]);
  });

  test('stays on its own line when the same words are said of a neighbour', async () => {
    const { github, provider, push, open } = await reviewed();
    const about =
      (quote) =>
      ({ isCheck }) =>
        !isCheck && { reply: { findings: [{ path: 'a.ts', quote, severity: 'high', title: 'Unchecked pay' }] } };
    provider.override = about('neighbour(sum);');
    push({ 'a.ts': OLD + functionSource('pay', 8, [defectLine('pay'), 'neighbour(sum);']) });
    expect([await open(), github.threads.length]).toEqual([1, 1]);
    provider.override = BLIND;
    push({ 'a.ts': DEFECTIVE });
    expect(await open()).toBe(1);
  });

  test('stays open when the model merely misses it, and through an outage', async () => {
    const { provider, push, open } = await reviewed();
    provider.override = BLIND;
    push({ 'a.ts': DEFECTIVE + functionSource('more') });
    expect(await open()).toBe(1);
    provider.override = () => httpError(503, 'Down');
    push({ 'a.ts': FIXED });
    expect(await open()).toBe(1);
  });

  test.each([true, false])(
    'is marked fixed, and reopened when it returns (token may resolve: %s)',
    async (canResolve) => {
      const { repo, github, push, open } = await reviewed();
      github.canResolve = canResolve;
      push({ 'a.ts': FIXED });
      expect([await open(), Boolean(github.threads[0].resolvedBy)]).toEqual([0, canResolve]);
      expect(github.threads[0].body).toContain(`**Fixed** in ${repo.id('feature').slice(0, 7)}`);
      push({ 'a.ts': DEFECTIVE });
      expect([
        await open(),
        await open(),
        github.threads.length,
        github.threads[0].resolvedBy,
        github.threads[0].body.includes('Fixed'),
      ]).toEqual([1, 1, 1, undefined, false]);
    },
  );

  test('on one of two equal lines is fixed only when that one goes', async () => {
    const [first, second] = [functionSource('one', 8, ['same(line);']), functionSource('two', 8, ['same(line);'])];
    const said = { path: 'a.ts', line: 21, quote: 'same(line);', severity: 'high', title: 'T', body: 'B' };
    const { run, push, provider } = await setUpPullRequest(
      {},
      { 'a.ts': first + second },
      { override: ({ isCheck }) => !isCheck && { reply: { findings: [said] } } },
    );
    await run();
    provider.override = BLIND;
    push({ 'a.ts': first + functionSource('two', 8) });
    expect((await run()).report.counts.high).toBe(0);
  });

  test('on a removed line is fixed when the line is back', async () => {
    const said = { path: 'a.ts', quote: 'guard(owner);', severity: 'high', title: 'T', body: 'B' };
    const guarded = functionSource('pay', 8, ['guard(owner);']);
    const { run, push, provider } = await setUpPullRequest(
      { 'a.ts': guarded },
      { 'a.ts': functionSource('pay', 8) },
      { override: ({ isCheck }) => !isCheck && { reply: { findings: [said] } } },
    );
    await run();
    provider.override = BLIND;
    push({ 'a.ts': functionSource('pay', 8) + functionSource('more') });
    expect((await run()).report.counts.high).toBe(1);
    push({ 'a.ts': guarded + functionSource('more') });
    expect((await run()).report.counts.high).toBe(0);
  });

  test('is checked again when its evidence changes, and closes if the check rejects it', async () => {
    const helper = (body) => `export function unchecked(sum) {\n  ${body}\n}\n`;
    const { github, run, push, provider } = await setUpPullRequest(
      { 'lib.ts': helper('return sum;') },
      { 'a.ts': DEFECTIVE },
    );
    await run();
    provider.override = ({ isCheck }) => isCheck && { reply: { verdict: 'rejected' } };
    push({ 'other.ts': functionSource('other') });
    expect((await run()).report.counts.high).toBe(1);
    push({ 'lib.ts': helper('return checked(sum);') });
    const { report, requests } = await run();
    expect([report.counts.high, github.threads[0].body.includes('**Fixed**')]).toEqual([0, true]);
    expect(requests.find(({ isCheck }) => isCheck).text).toMatch(/return checked\(sum\)[\s\S]*Nothing checks pay/);
  });
});

describe('dismissal', () => {
  test('by resolving needs write access, and lasts until the thread is reopened', async () => {
    const { github, open } = await reviewed({ full: true });
    github.threads[0].resolvedBy = 'author';
    expect(await open()).toBe(1);
    github.threads[0].resolvedBy = 'maintainer';
    expect([await open(), await open()]).toEqual([0, 0]);
    expect(github.summary()).toMatch(/`maintainer` dismissed .* Unchecked pay/);
    github.threads[0].resolvedBy = undefined;
    expect([await open(), github.threads.length]).toEqual([1, 1]);
  });

  test('by command works for a finding without a thread, and outlives a lost state', async () => {
    const { github, open } = await reviewed({ 'max-comments': 0 });
    const command = `/Diffpool dismiss ${/\(`(\w{8})`\)/.exec(github.summary())[1]} it is meant`;
    github.say('author', command);
    expect(await open()).toBe(1);
    github.say('maintainer', command);
    expect(await open()).toBe(0);
    github.comments.shift();
    expect([await open(), github.threads]).toEqual([0, []]);
  });

  test('by command ends when the thread that it resolved is reopened', async () => {
    const { github, open } = await reviewed();
    github.say('maintainer', /\/diffpool dismiss \w+/.exec(github.threads[0].body)[0]);
    expect([await open(), github.threads[0].resolvedBy]).toEqual([0, 'github-actions[bot]']);
    github.threads[0].resolvedBy = undefined;
    expect([await open(), await open()]).toEqual([1, 1]);
  });
});

describe('two runs at once', () => {
  async function overtaken(meanwhile) {
    const made = await setUpPullRequest({ 'a.ts': OLD }, { 'a.ts': DEFECTIVE });
    made.provider.override = async ({ index }) => void (index === 0 && (await meanwhile(made)));
    await made.run();
    return made;
  }

  test("the slow one leaves a newer commit's summary alone", async () => {
    const { github, repo } = await overtaken(({ push, run }) => push({ 'a.ts': FIXED }) ?? run());
    expect([github.threads, github.summary()]).toEqual([[], expect.stringContaining(repo.id('feature').slice(0, 7))]);
  });

  test('on the same commit post each finding once', async () => {
    const { github } = await overtaken(({ run }) => run());
    expect([github.threads.length, github.comments.length]).toEqual([1, 1]);
  });
});

test.each([1, 2, 3, 4, 5, 6, 7, 8])(
  'random history %i has no duplicate, no lost finding and no false "complete"',
  async (seed) => {
    expect(await simulatePullRequest(seed, 10)).toContain('complete');
  },
);
