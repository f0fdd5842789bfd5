import { expect, test } from 'vitest';
import { mergeRules } from '../../src/config/rules.js';
import { rulesTable } from '../../src/report/rules-table.js';
import { readTestInputs } from '../support/inputs.js';

test('the table shows each value with its layer, and keeps it as text', () => {
  const inputs = readTestInputs({ defaults: 'exclude: [a, b]', instructions: 'One | two\n</details>' });
  const table = rulesTable(mergeRules(inputs, { exclude: ['c'] }).sources);
  expect(table).toContain('| min-severity | built-in | medium |');
  expect(table).toContain('| exclude | defaults | a, b |\n| exclude | config file | c |');
  expect(table).toContain('| instructions | input | One \\| two &lt;/details&gt; |');
});
