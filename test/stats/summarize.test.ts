import { expect, test } from 'vitest';
import { FILE_TIME, RELEASE_1_REPORT, reportOn, statsOf } from '../support/reports.js';

const open = (id) => ({ id, path: 'a.ts', title: `Finding ${id}`, placement: 'inline' });
const tokens = (inputTokens, cost) => ({ inputTokens, outputTokens: 1, cost });
const usage = (inputTokens, cost) => ({ ...tokens(inputTokens, cost), byModel: { m: tokens(inputTokens, cost) } });

test("a report of release 1 is read whole, with the file's time and an unknown cost", () => {
  const stats = statsOf(RELEASE_1_REPORT);
  expect(stats.from).toBe(FILE_TIME.toISOString());
  expect(stats.total).toMatchObject({
    runs: 1,
    inputTokens: RELEASE_1_REPORT.usage.inputTokens,
    cost: null,
    findings: { open: 2, unposted: 1 },
  });
});

test('a finding counts once, in its latest state, for the day and the model that first listed it', () => {
  const stats = statsOf(
    reportOn(3, { closed: [{ id: 'a', state: 'fixed' }], findings: [open('b')], usage: { ...usage(0), byModel: {} } }),
    reportOn(1, { findings: [open('a'), open('b')], usage: usage(5) }),
    reportOn(2, { findings: [open('a')], closed: [{ id: 'b', state: 'dismissed' }], usage: usage(5) }),
  );
  expect(stats.total).toMatchObject({ findings: { posted: 2, open: 1, fixed: 1, dismissed: 0 }, fixedShare: 0.5 });
  expect(stats.byPeriod.map(({ findings }) => findings.posted)).toEqual([2, 0, 0]);
  expect(stats.byModel[0]).toMatchObject({ name: 'm', findings: { posted: 2 } });
});

test('the same id in another repository, pull request or reviewer is another finding', () => {
  const places = [{}, { repository: 'acme/other' }, { pullRequest: 99 }, { name: 'security' }];
  const stats = statsOf(...places.map((place) => reportOn(1, { ...place, findings: [open('a')] })));
  expect(stats.total.findings.posted).toBe(4);
});

test("release 1's reports are ordered by run, since a file's time may be that of its download", () => {
  const run = (id, fields) =>
    reportOn(1, { createdAt: undefined, run: `https://github.test/a/b/actions/runs/${id}`, ...fields });
  const stats = statsOf(run(10, { findings: [open('a')] }), run(9, { closed: [{ id: 'a', state: 'dismissed' }] }));
  expect(stats.total.findings).toMatchObject({ open: 1, dismissed: 0 });
});

test('tokens and cost go to the model that spent them, and an unknown cost is not taken for zero', () => {
  const both = { ...tokens(30, null), byModel: { m: tokens(20, 0.2), backup: tokens(10, null) } };
  const stats = statsOf(reportOn(1, { usage: usage(100, 0.1) }), reportOn(2, { usage: both, status: 'partial' }));
  expect(stats.total).toMatchObject({ runs: 2, incompleteRuns: 1, inputTokens: 130, cost: 0.1, unpricedRuns: 1 });
  expect(stats.byModel).toMatchObject([
    { name: 'm', runs: 2, inputTokens: 120, cost: 0.3 },
    { name: 'backup', runs: 1, inputTokens: 10, cost: null },
  ]);
});

test('dismissal reasons are grouped without regard to case, and the most common comes first', () => {
  const reasons = ['Test code', 'Intended', ' intended. ', undefined];
  const closed = reasons.map((reason, index) => ({ id: `d${index}`, state: 'dismissed', reason }));
  closed.push({ id: 'w', state: 'withdrawn', reason: 'Not a dismissal' });
  expect(statsOf(reportOn(1, { closed }), reportOn(2, { closed }))).toMatchObject({
    dismissalReasons: [
      { reason: 'Intended', count: 2 },
      { reason: 'Test code', count: 1 },
    ],
    dismissedWithoutReason: 1,
  });
});

test('all keys count as cooling only while their cooldowns overlap, and a dead key does not count', () => {
  const timeline = [
    { key: 'a', kind: 'cooling', start: 0, end: 6000 },
    { key: 'b', kind: 'cooling', start: 4000, end: 9000 },
    { key: 'a', kind: 'answered', start: 6000, end: 10_000 },
    { key: 'dead', kind: 'failed', start: 0, end: 100 },
  ];
  const keys = [6, 5, 0].map((coolingSeconds) => ({ coolingSeconds, rateLimits: 1 }));
  const { total } = statsOf(reportOn(1, { timeline, keys }));
  expect(total).toMatchObject({ seconds: 10, coolingSeconds: 11, allCoolingSeconds: 2 });
});

test.each([
  { period: 'day', lastDay: 10, first: '2027-01-01', length: 10 },
  { period: 'week', lastDay: 100, first: '2026-12-28', length: 15 },
  { period: 'month', lastDay: 500, first: '2027-01-01', length: 17 },
])('$lastDay days are shown by $period, empty periods included', ({ period, lastDay, first, length }) => {
  const stats = statsOf(reportOn(1), reportOn(lastDay));
  expect(stats.period).toBe(period);
  expect(stats.byPeriod).toHaveLength(length);
  expect(stats.byPeriod[0]).toMatchObject({ name: first, runs: 1 });
  expect(stats.byPeriod.at(-1).runs).toBe(1);
});

test('a report that was downloaded twice counts once', () => {
  const report = reportOn(1, { run: 'https://github.test/a/b/actions/runs/1' });
  expect(statsOf(report, report)).toMatchObject({ total: { runs: 1 }, copies: 1 });
});

test('unreadable files are named with the reason, and a byte-order mark is no obstacle', () => {
  const marked = Buffer.from(`\ufeff${JSON.stringify(reportOn(1))}`, 'utf16le');
  const stats = statsOf('{"version": 1', 'null', reportOn(1, { version: 2 }), reportOn(1, { usage: 5 }), marked);
  expect(stats.total.runs).toBe(1);
  expect(stats.unreadable.map(({ reason }) => reason)).toEqual([
    'it is not valid JSON',
    expect.stringContaining('not a diffpool report'),
    expect.stringContaining('newer format'),
    expect.stringContaining('usage is missing or not valid'),
  ]);
});

test('an unposted finding counts once, also when it is reworded or later posted', () => {
  const unposted = (fingerprint, title) => ({ fingerprint, path: 'a.ts', title, placement: 'artifact' });
  const stats = statsOf(
    reportOn(1, { findings: [unposted('a', 'One'), unposted('b', 'Two')] }),
    reportOn(2, { findings: [unposted('a', 'One, reworded'), open('b')] }),
  );
  expect(stats.total.findings).toMatchObject({ unposted: 1, posted: 1 });
});
