import { expect, test } from 'vitest';
import { functionSource } from '../support/code.js';
import { setUpPullRequest } from '../support/pull-request.js';
import { reports } from '../support/reviewed-pull-request.js';

const TAX = { 'tax.ts': functionSource('computeTax') };
const USE = 'const due = computeTax(basket);';

test('a deleted file whose names are still used is reviewed, without sending its lines', async () => {
  const override = reports({ path: 'bill.ts', quote: USE, severity: 'high', title: 'T', body: 'B' });
  const { run } = await setUpPullRequest({ ...TAX, 'bill.ts': `${USE}\n` }, { 'tax.ts': null }, { override });
  const { requests, report, sent } = await run();
  for (const { text } of requests)
    expect(text).toMatch(/tax.ts \(deleted; no longer provides computeTax\)[\s\S]*1 +const due/);
  expect(requests).toHaveLength(2);
  expect(sent).not.toContain('factors.computeTax');
  expect(report.findings).toMatchObject([{ path: 'bill.ts', placement: 'summary' }]);
});

test('a renamed file is reviewed when something still imports its old name', async () => {
  const base = { ...TAX, 'bill.ts': "import * as all from './tax.js';\n" };
  const { run } = await setUpPullRequest(base, { 'tax.ts': null, 'duty.ts': TAX['tax.ts'] });
  expect((await run()).sent).toContain("from './tax.js'");
});

test('a deleted file that nothing uses needs no request', async () => {
  const { run } = await setUpPullRequest(TAX, { 'tax.ts': null });
  expect(await run()).toMatchObject({ status: 'skipped', requests: [] });
});
