import { expect, test } from 'vitest';
import { NO_HISTORY } from '../../src/history/history.js';
import { reconcile } from '../../src/history/reconcile.js';
import { makeFinding } from '../support/findings.js';

const SOURCE = ['open(order);', 'lock(order);', 'pay(order);', 'unlock(order);', 'close(order);'];
const EDITED = SOURCE.with(2, 'pay(order, now);');

function reconcileWith({ earlier = [], found = [], source = SOURCE }) {
  const history = { ...NO_HISTORY, state: { findings: earlier } };
  return reconcile({
    head: 'abc',
    change: { files: [], headFiles: { linesOf: async () => new Map([['a.ts', source]]) } },
    rules: { minSeverity: 'medium' },
    before: history,
    latest: history,
    found,
    review: { rechecks: new Map() },
    statuses: { isConclusive: () => true },
  });
}

const { tracked: earlier } = (await reconcileWith({ found: [makeFinding()] })).entries[0];

test.each([
  { name: 'reworded', found: makeFinding({ title: 'Other words' }) },
  { name: 'moved', found: makeFinding({ line: 4 }), source: ['first();', ...SOURCE] },
  { name: 'edited', found: makeFinding(), source: EDITED },
  { name: 'edited and reworded', found: makeFinding({ title: 'Other words' }), source: EDITED },
])('a finding that was $name keeps its id and stays open', async ({ found, source }) => {
  const { entries } = await reconcileWith({ earlier: [earlier], found: [found], source });
  expect(entries).toMatchObject([{ isNew: false, tracked: { id: earlier.id, state: 'open', line: found.line } }]);
});

test('a finding whose line was edited and that is not reported again is fixed', async () => {
  const { entries } = await reconcileWith({ earlier: [earlier], source: EDITED });
  expect(entries).toMatchObject([{ tracked: { state: 'fixed', fixedIn: 'abc' } }]);
});

test("a rule's finding does not match the model's on the same line", async () => {
  const { entries } = await reconcileWith({ earlier: [earlier], found: [makeFinding({ byRule: true })] });
  expect(entries).toMatchObject([{ isNew: false }, { isNew: true }]);
});

test('a finding below min-severity is unposted, unless its lines are already tracked', async () => {
  const found = [makeFinding({ severity: 'low' }), makeFinding({ severity: 'low', line: 5 })];
  const { unposted } = await reconcileWith({ earlier: [earlier], found });
  expect(unposted).toMatchObject([{ line: 5 }]);
});
