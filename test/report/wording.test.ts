import { expect, test } from 'vitest';
import { headlineOf, totals } from '../../src/report/wording.js';

test.each([
  { status: 'complete', closed: [], text: 'Review complete: no findings' },
  { status: 'complete', closed: [{ state: 'dismissed' }], text: 'Review complete: nothing open (1 dismissed)' },
  { status: 'partial', closed: [], text: 'Review incomplete: 1 file not reviewed' },
])('the headline is "$text"', ({ text, ...tally }) => {
  expect(headlineOf({ ...tally, failedFiles: 1, counts: {} })).toBe(text);
});

test.each([
  { cost: null, total: null, text: ' · cost unknown (set prices)' },
  { cost: 0.004, total: 0.004, text: ' · $0.004' },
  { cost: 0.5, costEstimated: true, total: null, text: ' · about $0.50' },
  { cost: 0, total: 1.5, text: ' · about $1.50 for this pull request so far' },
])('a cost of $cost and a total of $total read as $text', ({ total, text, ...usage }) => {
  const report = { files: [], usage: { inputTokens: 1, outputTokens: 1, ...usage }, pullRequestCost: total };
  expect(totals(report)).toBe(`0 files · 2 tokens${text}`);
});
