import { describe, expect, test } from 'vitest';
import { parseEndpoint } from '../../src/config/endpoint.js';
import { initialFeatures } from '../../src/llm/request-params.js';
import { requestTarget } from '../../src/llm/request-target.js';

const JWT = 'eyJhbGciOiJub25lIn0.eyJhdWQiOiJ0ZXN0In0.c2lnbmVk';
const BEDROCK_KEY = 'bedrock-api-key-dGVzdA==';
const VERTEX = 'https://aiplatform.googleapis.com/v1/projects/p/locations/global';
const PROMPT = { system: 'Rules.', user: 'Code.', schema: { name: 'review', schema: {} } };

function requestTo(typed, { key = 'k', model = 'm', prompt = PROMPT, ...more } = {}) {
  const config = { ...parseEndpoint(typed), model, headers: {}, ...more };
  const { url, headers, adapter } = requestTarget(config, key);
  const body = JSON.parse(JSON.stringify(adapter.body(model, prompt, { ...initialFeatures(config), outputCap: 99 })));
  const keyHeaders = Object.keys(headers).filter((name) => /authorization|api-key/.test(name));
  return { url: url.href, keyHeaders, body };
}

test.each([
  ['https://api.deepseek.com/anthropic', 'https://api.deepseek.com/anthropic/v1/messages'],
  ['https://r.services.ai.azure.com/anthropic/', 'https://r.services.ai.azure.com/anthropic/v1/messages'],
  ['https://r.services.ai.azure.com/anthropic/v1', 'https://r.services.ai.azure.com/anthropic/v1/messages'],
  ['https://gateway.test/v1/team/anthropic', 'https://gateway.test/v1/team/anthropic/v1/messages'],
  [
    'https://bedrock-runtime.us-east-1.amazonaws.com',
    'https://bedrock-runtime.us-east-1.amazonaws.com/openai/v1/chat/completions',
  ],
  [`${VERTEX}/endpoints/openapi`, `${VERTEX}/endpoints/openapi/chat/completions`],
  [`${VERTEX}/publishers/anthropic/models/`, `${VERTEX}/publishers/anthropic/models/m:streamRawPredict`],
  [`${VERTEX}/publishers/anthropic`, `${VERTEX}/publishers/anthropic/models/m:streamRawPredict`],
  [`${VERTEX}/publishers/anthropic/models/x@1:rawPredict`, `${VERTEX}/publishers/anthropic/models/m:streamRawPredict`],
])('%s is called at %s', (typed, url) => expect(requestTo(typed).url).toBe(url));

test.each([
  ['https://api.openai.com/v1', 'k', ['authorization']],
  ['https://api.openai.com/v1', '', []],
  ['https://api.anthropic.com', 'k', ['x-api-key']],
  ['https://api.groq.com', 'k', ['authorization']],
  ['https://r.openai.azure.com', 'k', ['api-key']],
  ['https://r.openai.azure.com', JWT, ['authorization']],
  ['https://gateway.test/openai/v1', 'k', ['authorization', 'api-key']],
  ['https://gateway.test/openai/v1', JWT, ['authorization']],
  ['https://gateway.test/openai/v1', BEDROCK_KEY, ['authorization']],
  ['https://gateway.test/anthropic', 'k', ['x-api-key']],
  ['https://gateway.test/anthropic', JWT, ['authorization']],
  ['https://gateway.test/anthropic', BEDROCK_KEY, ['authorization']],
  [`${VERTEX}/publishers/anthropic/models`, 'k', ['authorization']],
])('at %s, the key "%s" goes in %j', (typed, key, names) =>
  expect(requestTo(typed, { key }).keyHeaders).toEqual(names),
);

test('Claude on Vertex AI has its model in the URL and its version in the body', () => {
  const { url, body } = requestTo(`${VERTEX}/publishers/anthropic/models`, { model: 'claude-haiku-4-5@20251001' });
  expect(url).toMatch(/\/claude-haiku-4-5@20251001:streamRawPredict$/);
  expect(body).toMatchObject({ anthropic_version: 'vertex-2023-10-16', stream: true, max_tokens: 99 });
  expect(body).not.toHaveProperty('model');
});

describe('behind a gateway', () => {
  const bodyFor = (model, more) => requestTo('https://gateway.test', { model, ...more }).body;

  test.each(['gpt-4.1', 'openai/gpt-5.2', 'o3', 'azure/o4-mini'])('%s is not stored', (model) => {
    expect(bodyFor(model)).toMatchObject({ store: false, max_completion_tokens: 99 });
  });

  test.each(['gemini-3.8-flash', 'openai/gpt-oss-120b', 'deepseek-flash'])(
    "%s gets none of OpenAI's fields",
    (model) => {
      expect(Object.keys(bodyFor(model)).filter((name) => /store|cache|max_/.test(name))).toEqual(['max_tokens']);
    },
  );

  test.each([
    ['gpt-5.6-luna', true],
    ['openai/gpt-6-luna', true],
    ['gpt-5.10', true],
    ['gpt-5.2', false],
    ['gpt-35-turbo', false],
  ])('explicit caching for %s is %s', (model, explicit) => {
    for (const api of ['chat', 'responses'])
      expect(bodyFor(model, { api }).prompt_cache_options).toEqual(explicit ? { mode: 'explicit' } : undefined);
  });

  test('a breakpoint is placed only when the prompt asks for one', () => {
    const prompt = { ...PROMPT, cacheBreakpoint: true };
    const part = { text: 'Code.', prompt_cache_breakpoint: { mode: 'explicit' } };
    expect(bodyFor('gpt-6-luna', { prompt }).messages[1].content).toEqual([{ type: 'text', ...part }]);
    expect(bodyFor('gpt-6-luna', { prompt, api: 'responses' }).input[0].content).toEqual([
      { type: 'input_text', ...part },
    ]);
    expect(JSON.stringify(bodyFor('gpt-6-luna'))).not.toContain('breakpoint');
    expect(JSON.stringify(bodyFor('gpt-5.2', { prompt }))).not.toContain('breakpoint');
  });
});
