import { describe, expect, test } from 'vitest';
import { chat } from '../../src/llm/adapters/chat.js';
import { messages } from '../../src/llm/adapters/messages.js';
import { responses } from '../../src/llm/adapters/responses.js';
import { CacheIndex, promptChars } from '../../src/llm/conversation.js';
import { initialFeatures } from '../../src/llm/request-params.js';
import { TruncationDetector } from '../../src/llm/truncation.js';
import { FakeClock } from '../support/clocks.js';
import { fakeTransport, simulatedClient } from '../support/simulation.js';

const FIRST = { system: 'rules', user: 'diff', schema: { name: 'test', schema: {} } };
const FOLLOW_UP = { ...FIRST, turns: [{ assistant: 'need', user: 'code' }] };
const MESSAGES = [
  { role: 'user', content: 'diff' },
  { role: 'assistant', content: 'need' },
  { role: 'user', content: 'code' },
];
const bodyOf = (adapter, prompt) =>
  adapter.body('m', prompt, initialFeatures({ api: adapter === messages ? 'messages' : 'chat' }));

describe('a conversation', () => {
  test('is sent in order on every API', () => {
    expect(bodyOf(chat, FOLLOW_UP).messages.slice(1)).toEqual(MESSAGES);
    expect(bodyOf(responses, FOLLOW_UP).input).toEqual(MESSAGES.map((message) => ({ type: 'message', ...message })));
    expect(bodyOf(messages, FOLLOW_UP).messages.slice(1)).toEqual(MESSAGES.slice(1));
  });

  test('has a breakpoint where the cache is written, and one where it is read', () => {
    const index = new CacheIndex();
    const marked = (prompt) =>
      bodyOf(messages, index.track(prompt)).messages.flatMap(({ content }) =>
        content[0].cache_control ? content[0].text : [],
      );
    expect(marked(FIRST)).toEqual([]);
    expect(marked(FOLLOW_UP)).toEqual([]);
    expect(marked({ ...FIRST, cacheBreakpoint: true })).toEqual(['diff']);
    expect(marked({ ...FOLLOW_UP, cacheBreakpoint: true })).toEqual(['diff', 'code']);
    expect(marked(FOLLOW_UP)).toEqual(['diff']);
  });

  test('counts in full toward size and truncation', () => {
    expect(promptChars(FOLLOW_UP)).toBe(17);
    const long = { ...FIRST, turns: [{ assistant: 'need', user: 'word '.repeat(9000) }] };
    expect(new TruncationDetector().check(long, 4096)).toMatchObject({ kind: 'too-large' });
  });
});

describe('a follow-up', () => {
  function setUp(run, respond = () => undefined) {
    const clock = new FakeClock();
    const { transport, sent } = fakeTransport(clock, respond);
    return { clock, sent, ...simulatedClient(clock, transport, run) };
  }

  test('gets the key that answered before', async () => {
    const { clock, sent, ask } = setUp();
    const first = await clock.run(ask('first', { read: async (text) => text.toUpperCase() }));
    expect(first).toMatchObject({ kind: 'answered', text: 'ok', value: 'OK' });
    await clock.run(ask('second', { preferKey: first.key }));
    expect(sent.map(({ key }) => key)).toEqual(['key-a', 'key-a']);
  });

  test('gets another key of that account when the key is full, and then any key', async () => {
    const { clock, sent, ask } = setUp(
      { keys: ['key-a', 'key-b', 'key-c'], inputs: { 'max-in-flight': 1 } },
      ({ key }) => ({ rateLimits: { account: key === 'key-b' ? 'other' : 'same', quotas: {} } }),
    );
    const { key } = await clock.run(ask('first'));
    await clock.run(Promise.all([ask('second'), ask('third')]));
    await clock.run(Promise.all([1, 2, 3].map(() => ask('next', { preferKey: key }))));
    expect(sent.slice(3).map((request) => request.key)).toEqual(['key-a', 'key-c', 'key-b']);
  });
});
