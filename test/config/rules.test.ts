import { expect, test } from 'vitest';
import { mergeRules } from '../../src/config/rules.js';
import { readTestInputs as read } from '../support/inputs.js';

test('an input overrides the config file, which overrides the default, and instructions are joined', () => {
  const rules = mergeRules(read({ 'fail-on': 'none', instructions: 'B' }), {
    'fail-on': 'high',
    'max-comments': 3,
    instructions: 'A',
  });
  expect(rules).toMatchObject({ failOn: 'none', maxComments: 3, minSeverity: 'medium', instructions: 'A\nB' });
});

test('fail-on below min-severity is refused', () => {
  expect(() => mergeRules(read({ 'fail-on': 'medium' }), { 'min-severity': 'high' })).toThrow(
    /fail-on .* below min-severity/,
  );
});
