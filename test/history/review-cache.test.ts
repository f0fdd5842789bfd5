import { expect, test } from 'vitest';
import { change, functionSource } from '../support/code.js';
import { person } from '../support/github.js';
import { setUpPullRequest } from '../support/pull-request.js';
import { ORIGINAL, reports, reviewedPullRequest } from '../support/reviewed-pull-request.js';

const pathsWith = ({ report }, status) => report.files.filter((file) => file.status === status).map(({ path }) => path);

test('a rerun with other keys, and a clean rebase, send no requests', async () => {
  const { repo, github, run } = await reviewedPullRequest();
  const nothingSent = {
    status: 'complete',
    requests: [],
    report: { counts: { high: 1, low: 1 }, earlierRuns: [] },
  };
  expect(await run({ 'api-keys': 'another-key-entirely', 'base-url': 'http://127.0.0.1:9/v1' })).toMatchObject(
    nothingSent,
  );
  repo.commit('main', { 'a.ts': functionSource('landed') + ORIGINAL.replace('old_11', 'old_eleven') });
  repo.rebase();
  expect(await run()).toMatchObject(nothingSent);
  expect(github.reviews).toHaveLength(1);
  expect(github.comments).toHaveLength(1);
});

test('a push reviews only its own files, while "full" or other settings review all', async () => {
  const { run, push } = await reviewedPullRequest();
  const reviewedWith = async (inputs) => pathsWith(await run(inputs), 'reviewed');
  push({ 'b.ts': functionSource('b') });
  expect(await reviewedWith({})).toEqual(['b.ts']);
  expect(await reviewedWith({ full: true })).toEqual(['a.ts', 'b.ts']);
  expect(await reviewedWith({ model: 'other' })).toEqual(['a.ts', 'b.ts']);
  expect(await reviewedWith({ model: 'other', instructions: 'New.' })).toEqual(['a.ts', 'b.ts']);
});

test('a line moved between identical neighbours is reviewed again', async () => {
  const source = (first, second) => `a();\nlock();\n${first}work();\nb();\nlock();\n${second}work();\n`;
  const { run, push } = await setUpPullRequest({ 'a.ts': source('', '') }, { 'a.ts': source('unlock();\n', '') });
  await run();
  push({ 'a.ts': source('', 'unlock();\n') });
  expect((await run()).requests).toHaveLength(1);
});

test('a cancelled review publishes what it has, and the next run reviews the rest', async () => {
  const { base, head } = change(12, 1200);
  const stop = new AbortController();
  const override = ({ index }) => {
    if (index !== 4) return false;
    stop.abort();
    return { hang: true };
  };
  const { run, provider } = await setUpPullRequest(base, head, { override });
  const first = await run(
    { 'max-in-flight': 1, 'api-keys': provider.keys[0], 'max-chunk-chars': 12_000 },
    { signal: stop.signal },
  );
  const second = await run();
  expect(first.status).toBe('partial');
  expect(second.report).toMatchObject({ status: 'complete', counts: { high: 3 } });
  expect(pathsWith(second, 'reviewed')).toEqual(pathsWith(first, 'failed'));
});

test.each([
  { name: 'edited by someone else', edit: ({ body }) => ({ body: `Fine.\n${body}`, editor: person('author') }) },
  { name: 'damaged', edit: ({ body }) => ({ body: body.replace(/.{8}(?=.{20} -->)/, '') }) },
  { name: "copied into someone else's comment", edit: () => ({ author: person('author') }) },
])('state that was $name is not trusted', async ({ edit }) => {
  const { github, run, provider } = await reviewedPullRequest();
  Object.assign(github.comments[0], edit(github.comments[0]));
  provider.override = reports();
  const rerun = await run();
  expect(pathsWith(rerun, 'reviewed')).toEqual(['a.ts', 'b.ts']);
  expect(rerun.report.counts.high).toBe(1);
  expect(github.threads).toHaveLength(1);
  expect(github.summary().match(/^### /gm)).toHaveLength(1);
});
