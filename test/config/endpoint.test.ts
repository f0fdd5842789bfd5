import { expect, test } from 'vitest';
import { endpointUrl, parseEndpoint } from '../../src/config/endpoint.js';

test.each([
  ['https://api.openai.com', 'https://api.openai.com/v1/chat/completions'],
  ['https://api.openai.com/v1/responses', 'https://api.openai.com/v1/responses'],
  ['https://api.anthropic.com/', 'https://api.anthropic.com/v1/messages'],
  [
    'https://generativelanguage.googleapis.com/v1beta',
    'https://generativelanguage.googleapis.com/v1beta/openai/chat/completions',
  ],
  ['https://openrouter.ai', 'https://openrouter.ai/api/v1/chat/completions'],
  ['https://api.groq.com/openai', 'https://api.groq.com/openai/v1/chat/completions'],
  ['https://r.openai.azure.com/', 'https://r.openai.azure.com/openai/v1/chat/completions'],
  [
    'https://r.openai.azure.com/openai/deployments/d?api-version=1',
    'https://r.openai.azure.com/openai/deployments/d/chat/completions?api-version=1',
  ],
  ['https://gateway.test/llm/chat/completions', 'https://gateway.test/llm/chat/completions'],
  ['HTTP://localhost:11434//v1/', 'http://localhost:11434/v1/chat/completions'],
])('base-url %s', (pasted, expected) => {
  const { baseUrl, api } = parseEndpoint(pasted);
  expect(endpointUrl(baseUrl, api).href).toBe(expected);
});
