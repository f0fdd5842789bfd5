import { describe, expect, test } from 'vitest';
import { simulate } from '../support/simulation.js';

const MESSAGES = { config: { api: 'messages' } };
const SPLITS = { handles: { cutOff: true } };
const capsIn = (sent) => sent.map(({ params }) => params.outputCap);

/** A model that thinks for `needs` tokens, accepts a cap of up to `allows`, and stops at `byDefault` without one. */
const thinker =
  ({ needs, allows, byDefault = allows }) =>
  ({ params: { outputCap } }) => {
    if (outputCap > allows) return { status: 400, body: `max_tokens: ${outputCap} > ${allows}, which is the maximum` };
    const room = outputCap ?? byDefault;
    return { reply: { outputTokens: Math.min(room, needs), end: room < needs ? 'cut-off' : 'complete' } };
  };

const withCredit = (tokens, cap) =>
  (cap ?? 65_536) > tokens && { status: 402, body: `You requested more tokens, but can only afford ${tokens}.` };

test.each([
  ['Messages comes down to the maximum', MESSAGES, { needs: 24_000, allows: 64_000 }, [128_000, 64_000, 64_000]],
  ['Chat sends none', {}, { needs: 24_000, allows: 64_000 }, [undefined, undefined]],
  ['a cut-off raises it', {}, { needs: 9000, allows: 64_000, byDefault: 2048 }, [undefined, 32_768, 32_768]],
  ['a raise stops at the maximum', {}, { needs: 5000, allows: 8192, byDefault: 2048 }, [undefined, 32_768, 8192, 8192]],
  [
    'Bedrock starts lower, and rises when it must',
    { ...MESSAGES, models: ['us.anthropic.claude'] },
    { needs: 40_000, allows: 128_000 },
    [32_768, 128_000, 128_000],
  ],
])('over two requests, %s', async (_, run, model, caps) => {
  const { clock, sent, ask, warnings } = simulate(thinker(model), run);
  for (const text of ['a', 'b']) expect((await clock.run(ask(text, SPLITS))).kind).toBe('answered');
  expect(capsIn(sent)).toEqual(caps);
  expect(warnings).toEqual([]);
});

describe('the chunk is split', () => {
  test('without a second paid try, when the default was the maximum', async () => {
    const { clock, sent, ask } = simulate(thinker({ needs: 20_000, allows: 16_384 }));
    for (const text of ['a', 'b']) expect((await clock.run(ask(text, SPLITS))).kind).toBe('cut-off');
    expect(capsIn(sent)).toEqual([undefined, 65_536, undefined]);
  });

  test('when the server stops short whatever the cap', async () => {
    const { clock, sent, ask } = simulate(() => ({ reply: { end: 'cut-off', outputTokens: 400 } }));
    for (const text of ['a', 'b']) expect((await clock.run(ask(text, SPLITS))).kind).toBe('cut-off');
    expect(capsIn(sent)).toEqual([undefined, 32_768, 32_768]);
  });

  test("and the user's cap is never raised", async () => {
    const { clock, sent, ask } = simulate(thinker({ needs: 9000, allows: 64_000 }), {
      config: { maxOutputTokens: 3000 },
    });
    expect((await clock.run(ask('q', SPLITS))).kind).toBe('cut-off');
    expect(capsIn(sent)).toEqual([3000]);
  });
});

test("a user's cap above the maximum is lowered with a warning", async () => {
  const { clock, sent, ask, warnings } = simulate(thinker({ needs: 10, allows: 4096 }), {
    config: { maxOutputTokens: 9000 },
  });
  await clock.run(ask('q'));
  expect(capsIn(sent)).toEqual([9000, 4096]);
  expect(warnings).toEqual([expect.stringContaining('max-output-tokens')]);
});

describe('low credit', () => {
  test('limits only that key', async () => {
    const { clock, sent, askAll, llm } = simulate(
      ({ key, params }) => key === 'key-a' && withCredit(20_000, params.outputCap),
    );
    await clock.run(askAll(20));
    const capsOf = (name) => new Set(capsIn(sent.filter(({ key, status }) => key === name && status === 200)));
    expect(capsOf('key-a')).toEqual(new Set([18_000]));
    expect(capsOf('key-b')).toEqual(new Set([undefined]));
    expect(llm.usage().keys.map(({ state }) => state)).toEqual(['ready', 'ready']);
  });

  test('that cuts replies off moves the work to another key', async () => {
    const model = thinker({ needs: 3000, allows: 65_536 });
    const { clock, askAll } = simulate(
      (request) => (request.key === 'key-a' && withCredit(2000, request.params.outputCap)) || model(request),
    );
    expect(await clock.run(askAll(20))).toEqual(Array(20).fill('answered'));
  });

  test.each([0, 40])('of %i tokens evicts the key', async (tokens) => {
    const { clock, sent, ask } = simulate(({ params }) => withCredit(tokens, params.outputCap), { keys: ['a'] });
    expect((await clock.run(ask('q'))).reason).toContain('no credit');
    expect(sent).toHaveLength(1);
  });
});
