import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../src/config/config-file.js';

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

  test('of format 1 opens whole', () => {
    expect(parseConfig(readFileSync('test/fixtures/config-v1.yml', 'utf8'))).toEqual({
      config: {
        'min-severity': 'medium',
        'fail-on': 'high',
        'max-comments': 5,
        exclude: ['legacy/**', '*.{png,svg}'],
        include: ['vendor/ours/**'],
        instructions: 'Amounts are whole cents.',
        language: 'Deutsch',
        verify: false,
        'path-instructions': [{ paths: ['migrations/**'], instructions: 'A migration must be safe to run twice.' }],
      },
    });
  });
});

test('list items that YAML reads as mappings are read as the text that was typed', () => {
  expect(parseConfig('exclude:\n  - {a,b}\n  -\ninstructions:\n  - Money: use cents\n')).toEqual({
    config: { exclude: ['{a,b}'], instructions: 'Money: use cents' },
  });
});

test('a list item with a comma also stands for the one path', () => {
  expect(parseConfig('exclude:\n  - "report, final.pdf"').config.exclude).toContain('report, final.pdf');
});
