import { expect, test } from 'vitest';
import { mergeRules } from '../../src/config/rules.js';
import { readRequestedCode } from '../../src/context/requested-code.js';
import { openLocalRange } from '../../src/git/local.js';
import { loadChange } from '../../src/review/change-set.js';
import { Redactor } from '../../src/util/redactor.js';
import { readTestInputs } from '../support/inputs.js';
import { closeAfterTest } from '../support/pull-request.js';
import { Repo } from '../support/repo.js';

/** The lines that a model gets when it asks for `item`. */
async function linesFor(item, base) {
  const repo = closeAfterTest(new Repo(base, { 'a.ts': 'a\n' }));
  const range = await openLocalRange(repo.folder, {}, repo.scratch());
  const redactor = new Redactor();
  const { codebase } = await loadChange(range, mergeRules(readTestInputs({}, redactor), {}), redactor);
  const { excerpts } = await readRequestedCode(codebase, { items: [item], from: 'a.ts', shown: new Map(), room: 9000 });
  return excerpts.flatMap(({ lines }) => lines);
}

const cells = [{ outputs: Array(5000).fill('printed row'), source: ['plot(sales)'] }];
const NOTEBOOK = { 'a.ipynb': JSON.stringify({ cells }, null, 1) };

test("a notebook's code is served past its outputs, with the file's own line numbers", async () => {
  expect(await linesFor('a.ipynb', NOTEBOOK)).toContainEqual(
    expect.objectContaining({ number: 5007, text: '    "plot(sales)"' }),
  );
});

test("a notebook's outputs are not searched", async () => {
  expect(await linesFor('printed row', NOTEBOOK)).toEqual([]);
});

test('a UTF-16 file is searched as text', async () => {
  const lines = await linesFor('Remove-Item -Force', {
    'a.ps1': Buffer.from('\ufeff# 上\r\nRemove-Item -Force\r\n', 'utf16le'),
  });
  expect(lines).toContainEqual(expect.objectContaining({ number: 2, text: 'Remove-Item -Force' }));
});

test("no part of the run's own key is left where a long line is cut", async () => {
  const [line] = await linesFor('b.ts', { 'b.ts': `${'x'.repeat(388)} first-key-0001 and more\n` });
  expect(line.text).toContain('[REDACTED]');
});
