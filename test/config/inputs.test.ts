import { describe, expect, test } from 'vitest';
import { Redactor } from '../../src/util/redactor.js';
import { readTestInputs as read } from '../support/inputs.js';

describe('inputs', () => {
  test.each([
    ' "a1", b2,\r\n\r\n\'c3\'，a1,',
    'a1 b2;c3',
    '["a1", "b2", "c3"]',
    '- a1\n- b2\n- c3',
    '\ufeffBearer a1\n“b2”、c3',
  ])('keys typed as %j', (typed) => {
    expect(read({ 'api-keys': typed })['api-keys']).toEqual(['a1', 'b2', 'c3']);
  });

  test('words in any case, grouped numbers and empty values', () => {
    const inputs = read({
      hedge: 'FALSE',
      'fail-on': ' High ',
      'token-budget': '1,000,000',
      'pr-number': '#12',
      'max-in-flight': ' ',
      'api-keys': 'None',
    });
    expect(inputs).toMatchObject({
      hedge: false,
      'fail-on': 'high',
      'token-budget': 1e6,
      'pr-number': 12,
      'max-in-flight': 8,
      'api-keys': [''],
    });
  });

  test.each([
    ['max-in-flight', 'lots'],
    ['max-in-flight', '0'],
    ['token-budget', '100.000'],
    ['temperature', '0,5'],
    ['base-url', 'api.openai.com'],
    ['base-url', 'https://user:hunter2hunter2@one.test'],
    ['pool-url', 'http://store.test'],
    ['headers', 'no colon here'],
    ['exclude', '!src/**'],
    ['name', 'a --> b'],
    ['fallbacks', '- model: [unclosed\n  api-keys: hunter2hunter2'],
    ['fallbacks', '- modle: x'],
  ])('%s: %j is refused by name, without repeating a secret', (name, value) => {
    expect(() => read({ [name]: value })).toThrow(new RegExp(`^${name} (?!.*hunter2)`));
  });

  test('every key, header value and password is redacted', () => {
    const redactor = new Redactor();
    const fallbacks =
      '- model: x\n  base-url: https://two.test\n  api-keys: [spare-key-0002]\n  headers: {X-Team: team-secret-03}';
    read(
      { fallbacks, headers: 'Authorization: Bearer gateway-token-4', 'pool-url': 'redis://:p%40ssword-05@store.test' },
      redactor,
    );
    expect(redactor.redact('first-key-0001 spare-key-0002 team-secret-03 gateway-token-4 p@ssword-05')).toBe(
      Array(5).fill('[REDACTED]').join(' '),
    );
  });
});
