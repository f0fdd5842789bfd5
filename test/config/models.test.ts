import { describe, expect, test } from 'vitest';
import { readModels } from '../../src/config/models.js';
import { readTestInputs as read } from '../support/inputs.js';

describe('models', () => {
  test('keep the order given, and only this endpoint gets its keys and headers', () => {
    const fallbacks = '- Model: c\n- model: d\n  base_url: https://api.anthropic.com\n  api-keys: other';
    const models = readModels(read({ model: 'a, b', temperature: '0.2', headers: 'X-Key: v', fallbacks }));
    const own = { api: 'chat', keys: ['first-key-0001'], headers: { 'X-Key': 'v' } };
    expect(models).toMatchObject([
      { ...own, model: 'a', temperature: 0.2 },
      { ...own, model: 'b', temperature: 0.2 },
      { ...own, model: 'c', temperature: undefined },
      { model: 'd', api: 'messages', keys: ['other'], temperature: undefined },
    ]);
    expect(models[3].headers).toEqual({});
  });

  test('another endpoint needs its own keys', () => {
    expect(() => readModels(read({ fallbacks: '- model: d\n  base-url: https://two.test' }))).toThrow(
      /entry 1 .* own api-keys/,
    );
  });
});
