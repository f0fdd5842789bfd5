import { expect, test } from 'vitest';
import { defectLine, functionSource } from '../support/code.js';
import { numberedLines } from '../support/codebase.js';
import { httpError } from '../support/provider.js';
import { setUpPullRequest } from '../support/pull-request.js';
import { reports } from '../support/reviewed-pull-request.js';

async function checkedAs(severity, checkOverride, base = {}) {
  const head = { 'a.ts': functionSource('a', 4, [defectLine('a', severity)]) };
  const { github, run } = await setUpPullRequest(base, head, {
    override: (request) => request.isCheck && checkOverride(request),
  });
  return { github, ...(await run()) };
}

async function checkRequestFor(fields, base, head = {}) {
  const finding = {
    path: 'a.ts',
    quote: 'pay(order);',
    severity: 'high',
    title: 'It breaks',
    body: 'Badly.',
    ...fields,
  };
  const { run } = await setUpPullRequest(base, { 'a.ts': 'pay(order);\n', ...head }, { override: reports(finding) });
  return (await run()).requests.find(({ isCheck }) => isCheck).text;
}

test.each([
  ['high', { verdict: 'rejected', reason: 'Guarded.' }, { placement: 'discarded', open: false }],
  ['high', { verdict: 'unsure' }, { placement: 'inline', open: true }],
  ['medium', { verdict: 'unsure' }, { placement: 'artifact', open: false }],
  ['high', { verdict: 'confirmed', severity: 'low' }, { placement: 'artifact', severity: 'low' }],
  ['medium', { verdict: 'confirmed', severity: 'High' }, { placement: 'inline', severity: 'high' }],
])('a %s finding whose check says %j ends as %j', async (severity, reply, expected) => {
  expect((await checkedAs(severity, () => ({ reply }))).report.findings).toMatchObject([expected]);
});

test('a finding whose check cannot run is posted, marked as unverified', async () => {
  const { github, status } = await checkedAs('medium', () => httpError(500, 'Down'));
  expect(status).toBe('complete');
  expect(github.threads[0].body).toContain('Unverified');
  expect(github.summary()).toContain('could not be checked');
});

test('only what would be posted is checked, and only checks mention a verdict', async () => {
  const { run } = await setUpPullRequest(
    {},
    { 'a.ts': functionSource('a', 4, [defectLine('one'), defectLine('two', 'low')]) },
  );
  expect((await run()).requests.map(({ body }) => JSON.stringify(body).includes('verdict'))).toEqual([false, true]);
  expect((await run({ verify: false })).requests).toHaveLength(1);
});

test('a check may ask once', async () => {
  const reply = { verdict: 'unsure', need: ['limits.yml'] };
  const { requests, report } = await checkedAs('medium', () => ({ reply }), { 'limits.yml': 'grace: 30\n' });
  expect(requests.filter(({ isCheck }) => isCheck).map(({ text }) => text.includes('grace: 30'))).toEqual([
    false,
    true,
  ]);
  expect(report.lookups).toEqual([{ by: 'check', item: 'limits.yml' }]);
});

test('a check sees 22 lines on each side, and what the evidence names', async () => {
  const around = numberedLines('own', 100);
  const head = { 'a.ts': around.replace('own_50: some value', 'pay(order);') };
  const text = await checkRequestFor(
    { evidence: ['limits.yml:400-401'] },
    { 'a.ts': around, 'limits.yml': numberedLines('limit', 900) },
    head,
  );
  expect(text).toMatch(/⋮\n28 {3}own_28[\s\S]*50 - own_50.*\n50 \+ pay[\s\S]*72 {3}own_72.*\n\n/);
  expect(text.match(/limit_\d+/g)).toEqual(['limit_400', 'limit_401']);
});

test('without evidence it sees the files and names that the text mentions, with the signs of their changes', async () => {
  const base = { 'jobs/settings.yml': 'grace: 2\n', 'lib.ts': functionSource('findCoupon') };
  const text = await checkRequestFor({ body: 'settings.yml is now in minutes, and `findCoupon` is not.' }, base, {
    'jobs/settings.yml': 'grace: 30\n',
  });
  expect(text).toContain('1 - grace: 2\n1 + grace: 30');
  expect(text).toContain('factors.findCoupon_0');
});
