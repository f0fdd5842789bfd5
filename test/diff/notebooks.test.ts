import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutOutputs } from '../../src/diff/notebooks.js';
import { changes, linesOf } from '../support/changes.js';

const cell = (code, printed = []) => ({
  cell_type: 'code',
  execution_count: printed.length,
  outputs: printed.length ? [{ output_type: 'stream', text: printed }] : [],
  source: [code],
});
const notebook = (...cells) => `${JSON.stringify({ cells, metadata: {}, nbformat: 4 }, null, 1)}\n`;
const lineOf = (text, part) => text.split('\n').findIndex((line) => line.includes(part)) + 1;
const changed = async (before, after) => (await changes({ 'a.ipynb': before }, { 'a.ipynb': after }))['a.ipynb'];

test("the diff has only the changed code, with the file's own line numbers", async () => {
  const rows = Array(50).fill('PRINTED');
  const before = notebook(cell('load()', rows), cell('plot()'), cell('old()'));
  const after = notebook(cell('load()'), cell('plot()', [...rows, ...rows]), cell('fresh()', rows));
  const lines = (await changed(before, after)).hunks.flat();
  expect(lines.filter(({ sign }) => sign !== ' ')).toEqual([
    { sign: '-', number: lineOf(before, 'old()'), text: '    "old()"' },
    { sign: '+', number: lineOf(after, 'fresh()'), text: '    "fresh()"' },
  ]);
  expect(JSON.stringify(lines)).not.toContain('PRINTED');
});

test('a notebook that was only run again is skipped, but a credential in its outputs is reported', async () => {
  const token = ['ghp', 'a1B2c3D4e5'.repeat(4).slice(4)].join('_');
  const after = notebook(cell('print(token)', [`token:\n${token}`]));
  expect(await changed(notebook(cell('print(token)')), after)).toMatchObject({
    leftOut: { status: 'skipped', reason: 'only its outputs changed' },
    addedSecrets: [{ kind: 'github', line: { number: lineOf(after, token), text: '[REDACTED]' } }],
  });
});

test('a whole notebook is read without outputs, attachments or widget state', () => {
  const cells = [{ attachments: { 'a.png': 'HIDDEN' }, source: ['# Title'] }, cell('run()', ['HIDDEN'])];
  const text = JSON.stringify({ cells, metadata: { widgets: { state: 'HIDDEN' } } }, null, 2);
  const lines = linesOf('a.ipynb', Buffer.from(text));
  expect(lines.join()).not.toContain('HIDDEN');
  expect(lines[lineOf(text, 'run()') - 1]).toContain('run()');
});

test('a file that is not a valid notebook is shown as it is', () => {
  expect(withoutOutputs('a.ipynb', `<<<<<<< HEAD\n${notebook(cell('a', ['b']))}`)).toBeUndefined();
  expect(withoutOutputs('a.json', notebook(cell('a', ['b'])))).toBeUndefined();
});

test('any code stays and any output goes, however the JSON is laid out', () => {
  const text = fc.array(fc.constantFrom(...'"\\[]{}:,\n', '"outputs":')).map((parts) => parts.join(''));
  const property = fc.property(text, text, fc.jsonValue(), fc.nat(2), (code, printed, extra, indent) => {
    const json = JSON.stringify(
      { cells: [cell(code, [`PRINTED${printed}`, extra, 'PRINTED']), cell(code)] },
      null,
      indent,
    );
    const shown = withoutOutputs('a.ipynb', json);
    expect(JSON.parse(shown).cells).toEqual(Array(2).fill({ cell_type: 'code', source: [code] }));
    expect(shown.split('\n')).toHaveLength(json.split('\n').length);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
