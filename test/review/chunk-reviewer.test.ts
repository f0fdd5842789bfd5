import { describe, expect, test } from 'vitest';
import { change, defectLine, functionSource } from '../support/code.js';
import { numberedLines } from '../support/codebase.js';
import { findingsIn, httpError } from '../support/provider.js';
import { setUpPullRequest } from '../support/pull-request.js';

const BASE = { 'limits.yml': 'grace: 30\n', 'big.yml': numberedLines('big', 3000) };
const HEAD = { 'a.ts': functionSource('a', 4, [defectLine('a')]) };
const asks = (...need) => ({ reply: { findings: [], need } });
const mayAsk = ({ body }) => 'need' in body.response_format.json_schema.schema.properties;
const reviewsIn = ({ requests }) => requests.filter(({ isCheck }) => !isCheck);
const runWith = async (override, inputs?) => (await setUpPullRequest(BASE, HEAD, { override })).run(inputs);

describe('a follow-up', () => {
  test('only appends, goes to the same key, and is listed in the report', async () => {
    const run = await runWith(({ index }) => index === 0 && asks('limits.yml', 'nowhere'));
    const [first, second] = reviewsIn(run);
    expect(second.body.messages.slice(0, 2)).toEqual(first.body.messages);
    expect(second.key).toBe(first.key);
    expect(second.text).toContain('1   grace: 30');
    expect(run.report).toMatchObject({
      status: 'complete',
      counts: { high: 1 },
      lookups: [
        { by: 'review', item: 'limits.yml' },
        { item: 'nowhere', note: 'not found' },
      ],
    });
  });

  test('is sent at most twice, and the last round cannot ask', async () => {
    const run = await runWith((request) => !request.isCheck && mayAsk(request) && asks(`name${request.index}`));
    expect(reviewsIn(run).map(mayAsk)).toEqual([true, true, false]);
    expect(run.status).toBe('complete');
  });

  test('keeps all code of the conversation within max-chunk-chars', async () => {
    const run = await runWith(({ index }) => index < 2 && asks('big.yml', 'big.yml:2000-3000'), {
      'max-chunk-chars': 9000,
    });
    expect(
      reviewsIn(run)[2]
        .text.match(/^\d+ .*\n/gm)
        .join('').length,
    ).toBeLessThanOrEqual(9000);
  });

  test.each([
    ['too long', ({ text }) => text.length > 6000 && httpError(400, 'maximum context length exceeded')],
    ['refused by a content filter', ({ text }) => text.includes('big_1:') && httpError(400, 'content_filter')],
  ])('that is %s is sent with less', async (_, refuse) => {
    const run = await runWith((request) => (request.index ? refuse(request) : asks('big.yml')));
    expect(run.report).toMatchObject({ status: 'complete', counts: { high: 1 } });
  });

  test('that fails leaves the chunk unreviewed, and keeps what was found before it', async () => {
    const run = await runWith(({ index, isCheck, text }) => {
      if (!index) return { reply: { findings: findingsIn(text), need: ['limits.yml'] } };
      return !isCheck && httpError(500, 'Down');
    });
    expect(run.report).toMatchObject({ status: 'unavailable', counts: { high: 1 } });
  });

  test('replaces a finding that it repeats, and the misquoted form of it', async () => {
    const run = await runWith(({ index, text }) => {
      if (index) return undefined;
      const [found] = findingsIn(text);
      return {
        reply: {
          findings: [
            { ...found, body: 'Early.' },
            { ...found, quote: 'other(code)' },
          ],
          need: ['limits.yml'],
        },
      };
    });
    expect(run.report.findings).toMatchObject([{ body: 'Nothing checks a.', placement: 'inline' }]);
  });
});

describe('a reply', () => {
  const invented = { reply: { findings: [{ path: 'a.ts', quote: 'launch(missiles)', title: 'It breaks' }] } };

  test.each([
    ['only ever asks', asks('limits.yml'), /kept asking/],
    ['only quotes code that does not exist', invented, /code that does not exist/],
  ])('that %s is no review', async (_, reply, reason) => {
    const { status, failure } = await runWith(() => reply);
    expect(status).toBe('unavailable');
    expect(failure).toMatch(reason);
  });

  test('of invented findings is asked for again', async () => {
    expect((await runWith(({ index }) => index === 0 && invented)).report).toMatchObject({
      status: 'complete',
      counts: { high: 1 },
    });
  });
});

describe('asking is given up before coverage', () => {
  const greedy = (request) => !request.isCheck && mayAsk(request) && asks(`big.yml:${1 + request.index * 10}-3000`);

  test.each([105_000, 112_000, 120_000, 135_000])('when there are only %i tokens', async (budget) => {
    const { base, head } = change(30, 3000);
    const { run } = await setUpPullRequest({ ...base, ...BASE }, head, { override: greedy });
    expect((await run({ 'token-budget': budget })).status).toBe('complete');
  });

  test('when time is short', async () => {
    expect(reviewsIn(await runWith(greedy, { 'time-budget': 20 })).map(mayAsk)).toEqual([false]);
  });
});
