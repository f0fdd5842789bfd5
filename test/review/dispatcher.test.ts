import { describe, expect, test } from 'vitest';
import { change, functionSource } from '../support/code.js';
import { httpError } from '../support/provider.js';
import { setUpPullRequest } from '../support/pull-request.js';

const { base, head, defects } = change(12, 900);
const failedPaths = ({ files }) => files.filter(({ status }) => status === 'failed').map(({ path }) => path);

test('a typical change is read in one request, however many slots are free', async () => {
  const { requests } = await (await setUpPullRequest(base, head)).run();
  expect(requests.filter(({ isCheck }) => !isCheck)).toHaveLength(1);
});

test('a follow-up goes ahead of new chunks', async () => {
  const override = ({ index }) => index === 0 && { reply: { findings: [], need: ['s1f0Old'] } };
  const { run, provider } = await setUpPullRequest(base, head, {
    override,
    latency: { firstByteMs: 200, perLineMs: 0, sigma: 0 },
  });
  const { requests } = await run({
    'api-keys': provider.keys[0],
    'max-in-flight': 1,
    'max-chunk-chars': 15_000,
    verify: false,
  });
  expect(requests.length).toBeGreaterThan(6);
  expect(requests.findIndex(({ text }) => text.includes('you asked for'))).toBeLessThan(4);
});

describe('a request', () => {
  const linesIn = (texts) => new Set(texts.join().match(/factors\.s1f\d+p\w+/g));
  const refuseParameters = ({ body }) => {
    if ('temperature' in body) return httpError(400, "Unsupported: 'temperature'");
    return body.response_format && httpError(400, 'response_format is unavailable');
  };

  test.each([
    ['too long', ({ text }) => text.length > 6000 && httpError(400, 'maximum context length exceeded')],
    ['cut off', ({ text }) => text.length > 6000 && { cutOff: true }],
    ['truncated by the server', ({ text }) => text.length > 9000 && { inputTokens: 1000, reply: { findings: [] } }],
    ['refused for a parameter', refuseParameters],
    ['refused with no reason', ({ body }) => body.stream_options && httpError(400, 'Bad request')],
  ])('that is %s is changed until every line is reviewed', async (_, override) => {
    const { github, run } = await setUpPullRequest(base, head, { override });
    const { status, requests } = await run({ temperature: 0.1, 'max-in-flight': 1 });
    const answered = requests.filter((request) => request.answered);
    expect(status).toBe('complete');
    expect(github.threads).toHaveLength(defects.length);
    expect(linesIn(answered.map(({ text }) => text))).toEqual(linesIn(Object.values(head)));
    expect(requests.length - answered.length).toBeLessThan(16);
  });

  test('that a content filter refuses is narrowed down to the file', async () => {
    const override = ({ text }) => text.includes('s1f4p0_1;') && httpError(400, 'content_filter: private words');
    const { github, run } = await setUpPullRequest(base, head, { override });
    const { report } = await run();
    expect(report.status).toBe('partial');
    expect(failedPaths(report)).toEqual(['src/part0/s1f4.ts']);
    expect(JSON.stringify([report, github.comments])).not.toContain('private words');
  });
});

test('source is reviewed before tests and docs when tokens run short', async () => {
  const more = { 'docs/a.md': 'Words.\n'.repeat(4000), 'a/x.test.ts': functionSource('tested', 900) };
  const { run } = await setUpPullRequest(base, { ...head, ...more });
  expect(failedPaths((await run({ 'token-budget': 38_000 })).report)).toEqual(['a/x.test.ts', 'docs/a.md']);
});

test('an address where nothing listens is given up on after a few tries', async () => {
  const large = change(30, 3000);
  const { provider, run } = await setUpPullRequest(large.base, large.head);
  provider.close();
  const { failure, report } = await run();
  expect(failure).toMatch(/base-url \(ECONNREFUSED/);
  expect(report.timeline.at(-1).end).toBeLessThan(5000);
});

test.each([
  ['nonsense', () => ({ reply: 'LGTM!' }), /not the JSON/],
  ['a wrong address', () => httpError(404, 'Not Found'), /base-url/],
  ['a window too small for anything', () => httpError(400, 'maximum context length exceeded'), /too long/],
  ['answers that are always cut off', () => ({ cutOff: true }), /cut off/],
])('%s is unavailable, and never reads as a pass', async (_, override, reason) => {
  const large = change(30, 4000);
  const { github, run } = await setUpPullRequest(large.base, large.head, { override });
  const { status, failure, requests } = await run();
  expect(status).toBe('unavailable');
  expect(failure).toMatch(reason);
  expect(github.statuses.at(-1).state).toBe('failure');
  expect(github.summary()).toMatch(/needs a human review(?![\s\S]*no findings)/);
  expect(requests.length).toBeLessThan(150);
});
