import { expect, test } from 'vitest';
import { initialContext } from '../../src/context/initial-context.js';
import { sliceOf } from '../../src/diff/file-slice.js';
import { formatExcerpts } from '../../src/prompts/format-code.js';
import { functionSource } from '../support/code.js';
import { changeOf } from '../support/codebase.js';
import { LONG_FUNCTIONS } from '../support/languages.js';
import { closeAfterTest } from '../support/pull-request.js';
import { Repo } from '../support/repo.js';

async function contextOf(base, head, room = 16_000) {
  const { codebase, reviewable } = await changeOf(closeAfterTest(new Repo(base, head)));
  const slices = reviewable.map((file) => sliceOf(file));
  return formatExcerpts((await initialContext(codebase, slices, room)).excerpts());
}

test.each(Object.entries(LONG_FUNCTIONS))(
  'a change in .%s comes with its whole function',
  async (extension, source) => {
    const path = `leases.${extension}`;
    expect(await contextOf({ [path]: source }, { [path]: source.replace('RESULT', 'OTHER') })).toContain('OPENING');
  },
);

const PRICE = { 'price.ts': functionSource('priceOf'), 'bill.ts': 'const due = priceOf(basket);\n' };

test('a changed body brings nothing from other files', async () => {
  expect(await contextOf(PRICE, { 'price.ts': PRICE['price.ts'].replace('sum = 0', 'sum = 1') })).not.toContain(
    'bill.ts',
  );
});

test.each([
  ['another signature', { 'price.ts': PRICE['price.ts'].replace('Basket)', 'Basket, tax: number)') }],
  ['another name', { 'price.ts': PRICE['price.ts'].replace('function priceOf', 'function costOf') }],
  ['a deleted file', { 'price.ts': null }],
])('%s brings the remaining uses', async (_, head) => {
  expect(await contextOf(PRICE, head)).toContain('### bill.ts (uses priceOf)\n1   const due = priceOf(basket);');
});

test('with little room, every function gets its nearest lines before any is shown whole', async () => {
  const base = { 'a.ts': functionSource('first', 100), 'b.ts': functionSource('second', 100) };
  const head = Object.fromEntries(
    Object.entries(base).map(([path, text]) => [path, text.replace('return sum', 'return 0')]),
  );
  const context = await contextOf(base, head, 2000);
  expect(context).toMatch(/function first[\s\S]*first_95[\s\S]*function second[\s\S]*second_95/);
  expect(context.length).toBeLessThanOrEqual(2000);
});
