import { expect, test } from 'vitest';
import { mergeRules } from '../../src/config/rules.js';
import { readTestInputs as read } from '../support/inputs.js';

test('each layer overrides the weaker ones, and is named as the source', () => {
  const defaults = 'fail-on: high\nmax-comments: 1\nverify: false';
  const rules = mergeRules(read({ defaults, 'fail-on': 'none' }), { 'fail-on': 'high', 'max-comments': 0 });
  expect(rules).toMatchObject({ minSeverity: 'medium', verify: false, maxComments: 0, failOn: 'none' });
  expect(Object.fromEntries(rules.sources.map(({ rule, layer }) => [rule, layer]))).toMatchObject({
    'min-severity': 'built-in',
    verify: 'defaults',
    'max-comments': 'config file',
    'fail-on': 'input',
  });
});

test('globs and instructions add up over all layers', () => {
  const defaults = 'exclude: a\ninclude: x\ninstructions: A\npath-instructions: [{ paths: p, instructions: P }]';
  const rules = mergeRules(read({ defaults, exclude: 'c', include: 'z', instructions: 'C' }), {
    exclude: ['b'],
    instructions: 'B',
    'path-instructions': [{ paths: ['q'], instructions: 'Q' }],
  });
  expect(rules).toMatchObject({
    exclude: ['a', 'b', 'c'],
    include: ['x', 'z'],
    instructions: 'A\nB\nC',
    pathInstructions: [{ instructions: 'P' }, { instructions: 'Q' }],
  });
  expect(rules.sources.filter(({ rule }) => rule === 'exclude')).toHaveLength(3);
});

test('fail-on counts as set when any layer but the built-in one sets it', () => {
  expect(mergeRules(read({}), {}).failOnIsSet).toBe(false);
  expect(mergeRules(read({ defaults: 'fail-on: none' }), {}).failOnIsSet).toBe(true);
});

test('defaults are read as people type them', () => {
  const rules = mergeRules(read({ defaults: '\ufeffMin_Severity: HIGH\r\nexclude: a, b\r\n' }), {});
  expect(rules).toMatchObject({ minSeverity: 'high', exclude: ['a', 'b'] });
});

test.each([
  ['exclude: [legacy/', /^defaults, line 1: .*YAML/],
  ['verify: true\nexlude: a', /^defaults, line 2: .*Did you mean "exclude"/],
  ['base-url: https://a.test', /only as an input/],
  ['exclude: "!a"', /^defaults, line 1: exclude/],
  ['.github/org.yml', /must be a mapping/],
])('the defaults %j are refused', (defaults, message) => {
  expect(() => mergeRules(read({ defaults }), {})).toThrow(message);
});
