import { describe, expect, test } from 'vitest';
import { simulate } from '../support/simulation.js';

const ONE_KEY = { keys: ['key-a'] };
const GPT = { ...ONE_KEY, models: ['gpt-6.2-sol'] };
const UNEXPLAINED = { status: 400, body: 'Bad request' };
const answered = (sent) => sent.filter(({ status }) => status === 200);

describe('a parameter that an error names', () => {
  test.each([
    ['store', 'Invalid JSON payload received. Unknown name \\"store\\"', { noStore: false }],
    ['prompt cache', "Unknown parameter: 'prompt_cache_options'.", { cacheControl: false }],
    ['stream_options', "Unsupported parameter: 'stream_options'", { streamUsage: false }],
    ['JSON schema', 'This response_format type is unavailable now', { format: 'json' }],
  ])('is dropped with one warning: %s', async (name, body, change) => {
    const [[field, value]] = Object.entries(change);
    const { clock, sent, askAll, warnings } = simulate(
      ({ params }) => params[field] !== value && { status: 400, body },
      GPT,
    );
    expect(await clock.run(askAll(20))).toEqual(Array(20).fill('answered'));
    expect(sent.at(-1).params).toMatchObject({ format: 'schema', noStore: true, cacheControl: true, ...change });
    expect(warnings).toEqual([expect.stringContaining(name)]);
  });

  test.each(['first', 'gpt-6.2-sol'])('the cap of %s goes out under its other name', async (model) => {
    let refusedName: string;
    const { clock, sent, ask, warnings } = simulate(
      ({ params }) => {
        refusedName ??= params.capFields[0];
        return params.capFields[0] === refusedName && { status: 400, body: `Unsupported parameter: '${refusedName}'` };
      },
      { models: [model], config: { maxOutputTokens: 3000 } },
    );
    expect((await clock.run(ask('q'))).kind).toBe('answered');
    expect(sent.map(({ params }) => params.outputCap)).toEqual([3000, 3000]);
    expect(warnings).toEqual([]);
  });
});

describe('a rejection without a reason', () => {
  test('changes nothing when it comes once', async () => {
    let serial = 0;
    const { clock, sent, askAll, warnings } = simulate(() => ++serial % 10 === 2 && UNEXPLAINED, {
      ...GPT,
      inputs: { 'max-in-flight': 1 },
    });
    await clock.run(askAll(50));
    expect(new Set(sent.map(({ params }) => JSON.stringify(params))).size).toBe(1);
    expect(warnings).toEqual([]);
  });

  test('leaves nothing dropped after a burst has passed', async () => {
    const { clock, sent, askAll } = simulate(({ at }) => at < 70 && UNEXPLAINED, GPT);
    expect(await clock.run(askAll(50))).not.toContain('failed');
    expect(sent.at(-1).params).toEqual(sent[0].params);
  });

  test('drops nothing because of one key that rejects everything', async () => {
    const { clock, sent, askAll, warnings } = simulate(({ key }) => key === 'key-a' && UNEXPLAINED);
    expect(await clock.run(askAll(50))).not.toContain('failed');
    expect(answered(sent).filter(({ params }) => params.format !== 'schema' || !params.streamUsage)).toEqual([]);
    expect(warnings).toEqual([]);
  });

  describe.each([
    { keys: ['a'], models: ['gpt-6.2-sol'] },
    { keys: ['a', 'b', 'c'], models: ['gpt-6.2-sol'] },
    { keys: ['a', 'b'], models: ['gpt-6.2-sol', 'fallback'] },
  ])('with %j', (run) => {
    test.each([{ format: 'text' }, { noStore: false }, { streamUsage: false }])('costs only %j', async (change) => {
      const [[field, value]] = Object.entries(change);
      const { clock, sent, askAll, warnings } = simulate(({ params }) => params[field] !== value && UNEXPLAINED, run);
      expect(await clock.run(askAll(100))).toEqual(Array(100).fill('answered'));
      expect(sent.at(-1)).toMatchObject({ model: 'gpt-6.2-sol', params: { ...sent[0].params, ...change } });
      expect(warnings).toEqual([expect.stringContaining('without a reason')]);
      expect(sent.length).toBeLessThan(160);
    });
  });

  test('does not hold up other requests when the one that searches moves on', async () => {
    const { clock, ask } = simulate(
      ({ model, text, at }) => model === 'first' && (at === 0 ? UNEXPLAINED : text === 'a' && { status: 500 }),
      { models: ['first', 'second'] },
    );
    expect(await clock.run(Promise.all([ask('a'), ask('b')]))).toMatchObject([{ model: 'second' }, { model: 'first' }]);
  });

  test('drops everything optional when no single change helps', async () => {
    const { clock, ask } = simulate(({ params }) => (params.streamUsage || params.format !== 'text') && UNEXPLAINED);
    expect((await clock.run(ask('q'))).kind).toBe('answered');
  });

  test('lowers a high cap on Messages, and keeps the schema', async () => {
    const { clock, sent, ask } = simulate(({ params }) => params.outputCap > 16_000 && UNEXPLAINED, {
      config: { api: 'messages' },
    });
    await clock.run(ask('q'));
    expect(sent.at(-1)).toMatchObject({ status: 200, params: { outputCap: 8192, format: 'schema' } });
  });

  test('that never ends is given up on after few requests', async () => {
    const { clock, sent, askAll } = simulate(() => UNEXPLAINED);
    expect(await clock.run(askAll(200))).toEqual(Array(200).fill('failed'));
    expect(sent.length).toBeLessThan(50);
  });
});

test('a cache write that nobody asked for turns explicit caching on, unless the server refuses it', async () => {
  const writes = { reply: { cacheWriteTokens: 900 } };
  const refusal = { status: 400, body: 'prompt_cache_options' };
  const { clock, sent, ask } = simulate(({ params }) => (params.cacheControl ? refusal : writes));
  for (const text of ['a', 'b', 'c']) await clock.run(ask(text));
  expect(sent.map(({ params }) => params.cacheControl)).toEqual([false, true, false, false]);
});
