// What later runs do about files that they do not read again.
import { expect, test } from 'vitest';
import { FORMATS } from '../../src/report/formats.js';
import { functionSource } from '../support/code.js';
import { httpError } from '../support/provider.js';
import { setUpPullRequest } from '../support/pull-request.js';
import { checksSay, DEFECTIVE, GATED, reviewedPullRequest } from '../support/reviewed-pull-request.js';

test.each([
  { verdict: 'confirmed', status: 'failure', text: /^<!--.*\n\*\*High/ },
  { verdict: 'rejected', status: 'success', text: /\*\*Withdrawn\*\*: Looked again/ },
])('the next run checks an unverified finding, and if it is $verdict the status is $status', async (expected) => {
  const override = ({ isCheck }) => isCheck && httpError(400, 'content_filter');
  const { github, provider, run } = await setUpPullRequest({}, { 'a.ts': DEFECTIVE }, { override });
  await run(GATED);
  provider.override = checksSay({ verdict: expected.verdict, reason: 'Looked again' });
  expect((await run(GATED)).requests).toMatchObject([{ isCheck: true }]);
  expect(github.status()).toBe(expected.status);
  expect(github.threads[0].body).toMatch(expected.text);
  expect(github.threads[0].body).not.toContain('Unverified');
  expect((await run(GATED)).requests).toEqual([]);
});

test('a finding that was fixed from another file reopens when that fix is undone', async () => {
  const helper = (body) => ({ 'lib.ts': `export function unchecked(sum) {\n  ${body}\n}\n` });
  const { github, provider, run, push } = await setUpPullRequest(helper('return sum;'), { 'a.ts': DEFECTIVE });
  await run();
  provider.override = checksSay({ verdict: 'rejected' });
  push(helper('return checked(sum);'));
  expect((await run()).report.closed).toMatchObject([{ state: 'fixed' }]);
  provider.override = undefined;
  push(helper('return sum;'));
  expect((await run()).report.counts.high).toBe(1);
  expect(github.threads).toMatchObject([{ resolvedBy: undefined }]);
});

test('an unposted finding stays in the report and in SARIF until its own file changes', async () => {
  const { run, push } = await reviewedPullRequest();
  const fingerprints = ({ report }) =>
    JSON.parse(FORMATS.sarif(report)).runs[0].results.map(
      (result) => result.partialFingerprints.primaryLocationLineHash,
    );
  const before = fingerprints(await run({ full: true }));
  push({ 'c.ts': functionSource('c') });
  const later = await run();
  expect(later.report.counts.low).toBe(1);
  expect(fingerprints(later)).toEqual(before);
  expect(new Set(before).size).toBe(2);
  push({ 'b.ts': functionSource('b') });
  expect((await run()).report.counts.low).toBe(0);
});

test('a file that one run could not finish is resumed, and keeps its findings', async () => {
  const source = DEFECTIVE + Array.from({ length: 30 }, (_, index) => functionSource(`f${index}`, 10)).join('');
  const stop = new AbortController();
  const override = ({ text, isCheck }) => {
    if (isCheck || !text.includes('+ export function f20(')) return false;
    stop.abort();
    return { hang: true };
  };
  const { provider, run } = await setUpPullRequest({}, { 'a.ts': source }, { override });
  const inputs = { 'max-in-flight': 1, 'api-keys': provider.keys[0], 'max-chunk-chars': 4000 };
  expect((await run(inputs, { signal: stop.signal })).status).toBe('partial');
  provider.override = undefined;
  const { report, requests } = await run(inputs);
  const reviews = requests
    .filter(({ isCheck }) => !isCheck)
    .map(({ text }) => text)
    .join();
  expect(report).toMatchObject({ status: 'complete', counts: { high: 1 } });
  expect(reviews).toContain('+ export function f20(');
  expect(reviews).not.toContain('+ export function pay(');
});
