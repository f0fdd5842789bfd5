import { describe, expect, test } from 'vitest';
import { readArguments } from '../../src/cli/arguments.js';
import { parseConfig } from '../../src/config/config-file.js';
import { endpointUrl, parseEndpoint } from '../../src/config/endpoint.js';
import { matcher } from '../../src/config/globs.js';
import { readInputs } from '../../src/config/inputs.js';
import { readModels } from '../../src/config/models.js';
import { mergeRules } from '../../src/config/rules.js';
import { Redactor } from '../../src/util/redactor.js';

const REQUIRED = { 'api-keys': 'first-key-0001', model: 'm', 'base-url': 'https://one.test/v1' };
const read = (raw, redactor = new Redactor()) => readInputs({ ...REQUIRED, ...raw }, redactor);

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

describe('candidates', () => {
  test('keep the order given, and only this endpoint gets its keys and headers', () => {
    const fallbacks = '- Model: c\n- model: d\n  base_url: https://api.anthropic.com\n  api-keys: other';
    const candidates = readModels(read({ model: 'a, b', temperature: '0.2', headers: 'X-Key: v', fallbacks }));
    expect(
      candidates.map(({ model, api, keys, headers, temperature }) => [model, api, keys, headers, temperature]),
    ).toEqual([
      ['a', 'chat', ['first-key-0001'], { 'X-Key': 'v' }, 0.2],
      ['b', 'chat', ['first-key-0001'], { 'X-Key': 'v' }, 0.2],
      ['c', 'chat', ['first-key-0001'], { 'X-Key': 'v' }, undefined],
      ['d', 'messages', ['other'], {}, undefined],
    ]);
  });

  test('another endpoint needs its own keys', () => {
    expect(() => readModels(read({ fallbacks: '- model: d\n  base-url: https://two.test' }))).toThrow(
      /entry 1 .* own api-keys/,
    );
  });
});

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

describe('the config file', () => {
  const expected = { config: { 'min-severity': 'high', exclude: ['docs/**', '*.{png,svg}'], verify: false } };

  test.each([
    'min-severity: high\nexclude:\n  - docs/**\n  - "*.{png,svg}"\nverify: false\n',
    '---\r\nMin_Severity: HIGH\r\nExclude: docs/**, *.{png,svg}\r\nVERIFY: No\r\nlanguage:\r\n',
    'min-severity:\u00a0ｈｉｇｈ\nexclude:\n\u00a0 - docs/**\n\u00a0 - "*.{png,svg}"\nverify: false',
    'minSeverity: " High"\rexclude: [docs/**, "*.{png,svg}"]\rverify: off\r',
  ])('reads the same as %j', (text) => expect(parseConfig(text)).toEqual(expected));

  test.each([
    ['verify: true\nexlude: a', /Did you mean "exclude"/, 2],
    ['base-url: https://evil.test', /only as an input/, 1],
    ['verify: true\nVerify: false', /set twice/, 2],
    ['\nfail-on: urgent', /fail-on must be one of/, 2],
    ['exclude:\n  - *.md', /needs quotes/, 1],
    ['- a list', /must be a mapping/, 1],
    ['path-instructions:\n  - path: a\n    instructions: b', /Did you mean "paths"/, 1],
    [undefined, /over 64 KB/, 1],
  ])('%j is refused', (text, problem, line) =>
    expect(parseConfig(text)).toEqual({ problem: expect.stringMatching(problem), line }),
  );

  test('loses to an input, beats the default, and joins instructions', () => {
    const rules = mergeRules(read({ 'fail-on': 'none', instructions: 'B' }), {
      'fail-on': 'high',
      'max-comments': 3,
      instructions: 'A',
    });
    expect(rules).toMatchObject({ failOn: 'none', maxComments: 3, minSeverity: 'medium', instructions: 'A\nB' });
    expect(() => mergeRules(read({ 'fail-on': 'medium' }), { 'min-severity': 'high' })).toThrow(
      /fail-on .* below min-severity/,
    );
  });
});

test.each([
  ['*.md', 'a/b/.c.md', true],
  ['legacy', 'src/legacy/a.ts', true],
  ['docs/', 'docs/a/b.md', true],
  ['./docs\\**', 'docs/a.md', true],
  ['/docs', 'src/docs/a.md', false],
  ['src/*', 'src/a/b.ts', false],
  ['src/**', 'src/a\nb.ts', true],
])('glob %s on %j', (glob, path, matches) => expect(matcher([glob])(path)).toBe(matches));

describe('flags', () => {
  test('beat variables, repeat, and switch', () => {
    const argv = ['review', '--exclude', 'a', '--exclude=b', '--no-verify', '--hedge', 'false', '--model', 'm'];
    const { inputs } = readArguments(argv, { DIFFPOOL_MODEL: 'other', DIFFPOOL_API_KEYS: 'k' });
    expect(inputs).toMatchObject({ exclude: 'a\nb', verify: 'false', hedge: 'false', model: 'm', 'api-keys': 'k' });
  });

  test.each([
    ['review --api-keys k', /DIFFPOOL_API_KEYS/],
    ['review --fallbacks={api-keys:k}', /DIFFPOOL_FALLBACKS/],
    ['review --modle m', /Did you mean "model"/],
    ['reveiw', /Did you mean "review"/],
    ['review --base --head x', /--base needs a value/],
    ['review --format xml', /--format must be one of/],
  ])('%s is refused', (line, message) => expect(() => readArguments(line.split(' '), {})).toThrow(message));
});
