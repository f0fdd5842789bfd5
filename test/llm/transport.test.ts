import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { initialFeatures } from '../../src/llm/request-params.js';
import { send } from '../../src/llm/transport.js';
import { KEYS, startProvider } from '../support/provider.js';
import { closeAfterTest } from '../support/pull-request.js';
import { serve } from '../support/server.js';

const prompt = { system: 'Rules.', user: 'Code.', schema: { name: 'review', schema: { type: 'object' } } };

function call(baseUrl, api, more = {}) {
  const config = { model: 'm', baseUrl, api, keys: KEYS, headers: {}, ...more };
  return send({
    config,
    key: KEYS[0],
    prompt,
    params: { ...initialFeatures(config), outputCap: 4096 },
    signal: AbortSignal.timeout(30_000),
  });
}

async function answeredWith(api, body, status = 200, headers = {}) {
  const { url } = closeAfterTest(await serve((_, response) => response.writeHead(status, headers).end(body)));
  return call(url, api);
}
const events = (...payloads) => payloads.map((payload) => `data: ${JSON.stringify(payload)}\n\n`).join('');

describe.each(['chat', 'responses', 'messages'])('the %s API', (api) => {
  const against = async (override, more) => {
    const provider = closeAfterTest(await startProvider({ override: () => override }));
    return { ...(await call(provider.url, api, more)), recorded: provider.requests[0] };
  };

  test('streams the answer alone, and counts its tokens', async () => {
    const { reply, failure, recorded } = await against({ reply: 'Grüße 😀', inputTokens: 77 });
    expect(failure).toBeUndefined();
    expect(reply).toMatchObject({ text: 'Grüße 😀', end: 'complete', inputTokens: 77, outputTokens: 22 });
    const body = JSON.stringify(recorded.body);
    expect(body).toMatch(/Rules\..*Code\..*"stream":true.*json_schema/);
    expect(body).not.toMatch(/tool|temperature|effort/);
    expect(recorded.body.store).toBe(api === 'responses' ? false : undefined);
  });

  test("sends the user's parameters and headers", async () => {
    const { recorded } = await against({}, { temperature: 0, effort: 'low', headers: { 'X-Team': 'pay' } });
    expect(JSON.stringify(recorded.body)).toMatch(/effort":"low"/);
    expect(recorded.body.temperature).toBe(0);
    expect(recorded.headers['x-team']).toBe('pay');
  });

  test.each([
    [{ cutOff: true }, 'cut-off'],
    [{ drop: true }, 'outage'],
    [{ endless: true, reply: 'again and again ' }, 'unreadable'],
  ])('%j is a failure', async (override, kind) => expect((await against(override)).failure?.kind).toBe(kind));
});

test.each([
  ['chat', events({ error: { code: 'insufficient_quota' } }), 'key'],
  ['chat', '{"error":{"message":"upstream failed"}}', 'outage'],
  [
    'chat',
    events({ choices: [{ delta: { content: '{}' }, finish_reason: 'insufficient_system_resource' }] }),
    'outage',
  ],
  ['chat', events({ choices: [{ delta: { refusal: 'No.' } }] }, { choices: [{ finish_reason: 'stop' }] }), 'filtered'],
  ['chat', '<!doctype html><title>Dashboard</title>', 'address'],
  ['chat', 'Ollama is running', 'address'],
  ['chat', ': keep-alive\n\n', 'outage'],
  ['responses', events({ type: 'error', code: 'rate_limit_exceeded' }), 'rate-limit'],
  [
    'responses',
    events({ type: 'response.failed', response: { error: { code: 'context_length_exceeded' } } }),
    'too-large',
  ],
  [
    'responses',
    events({ type: 'response.incomplete', response: { incomplete_details: { reason: 'content_filter' } } }),
    'filtered',
  ],
  ['messages', `event: error\n${events({ type: 'error', error: { type: 'overloaded_error' } })}`, 'outage'],
  ['messages', events({ type: 'message_delta', delta: { stop_reason: 'refusal' } }), 'filtered'],
  ['messages', events({ type: 'message_delta', delta: { stop_reason: 'schema_enforcement_failed' } }), 'outage'],
])('inside a 200 on %s, %s is a failure of kind %s', async (api, body, kind) => {
  expect((await answeredWith(api, body)).failure?.kind).toBe(kind);
});

test.each([
  ['chat', { choices: [{ message: { content: 'hi' }, finish_reason: 'stop' }] }],
  ['responses', { status: 'completed', output: [{ type: 'message', content: [{ type: 'output_text', text: 'hi' }] }] }],
  [
    'messages',
    { type: 'message', stop_reason: 'end_turn', content: [{ type: 'thinking' }, { type: 'text', text: 'hi' }] },
  ],
])('a server that does not stream %s is understood', async (api, body) => {
  expect(await answeredWith(api, `\n\n${JSON.stringify(body)}`)).toMatchObject({
    failure: undefined,
    reply: { text: 'hi' },
  });
});

test("a stream that stays open after its finish reason is not waited for, and Groq's usage is read", async () => {
  const last = events({
    choices: [{ delta: { content: 'hi' }, finish_reason: 'stop' }],
    x_groq: { usage: { prompt_tokens: 5 } },
  });
  const { url } = closeAfterTest(await serve((_, response) => response.write(last)));
  expect(await call(url, 'chat')).toMatchObject({ failure: undefined, reply: { text: 'hi', inputTokens: 5 } });
});

describe('a compressed body', () => {
  const stream = events({ choices: [{ delta: { content: 'Grüße' }, finish_reason: 'stop' }] });

  test.each([
    ['gzip', gzipSync(stream)],
    ['GZIP', gzipSync(stream)],
    ['deflate', deflateSync(stream)],
    ['br', brotliCompressSync(stream)],
    ['gzip', stream],
    ['br', stream],
  ])('that is marked %s is read, packed or not (%#)', async (encoding, body) => {
    expect(await answeredWith('chat', body, 200, { 'content-encoding': encoding })).toMatchObject({
      failure: undefined,
      reply: { text: 'Grüße' },
    });
  });

  test.each([
    ['an error', 429, gzipSync('{"error":{"code":"insufficient_quota"}}'), 'key'],
    ['an empty error', 401, '', 'key'],
    ['a broken stream', 200, gzipSync(stream).subarray(0, 30), 'outage'],
    ['damaged bytes', 200, Buffer.from([0x1f, 0x8b, 9, 9, 9, 9]), 'outage'],
    ['a huge body', 200, gzipSync(' '.repeat(5e6)), 'unreadable'],
  ])('with %s is classified', async (_, status, body, kind) => {
    expect((await answeredWith('chat', body, status, { 'content-encoding': 'gzip' })).failure?.kind).toBe(kind);
  });

  test('that stays open after its finish reason is not waited for', async () => {
    const server = await serve((_, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).write(gzipSync(stream)),
    );
    expect((await call(closeAfterTest(server).url, 'chat')).failure).toBeUndefined();
  });
});

test.each([
  ['0.25', 0.25],
  ['0', undefined],
])("LiteLLM's cost header of %s gives %s", async (value, cost) => {
  const body = JSON.stringify({ choices: [{ message: { content: 'hi' }, finish_reason: 'stop' }] });
  expect((await answeredWith('chat', body, 200, { 'x-litellm-response-cost': value })).reply.cost).toBe(cost);
});

test('a redirect is not followed', async () => {
  const other = closeAfterTest(await startProvider());
  const { failure } = await answeredWith('chat', '', 307, { location: `${other.url}/chat/completions` });
  expect(failure?.kind).toBe('address');
  expect(other.requests).toEqual([]);
  expect(failure?.reason).toContain('base-url');
});

test("Azure's deployments get their own key header and keep their query", async () => {
  const provider = closeAfterTest(await startProvider());
  await call(`${provider.origin}/openai/deployments/d?api-version=1`, 'chat');
  const [{ path, headers }] = provider.requests;
  expect(path).toBe('/openai/deployments/d/chat/completions?api-version=1');
  expect(headers['api-key']).toBe(KEYS[0]);
  expect(headers.authorization).toBeUndefined();
});
