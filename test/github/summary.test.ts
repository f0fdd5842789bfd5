import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readState } from '../../src/github/markers.js';
import { fitSummary } from '../../src/github/summary.js';
import { digest } from '../../src/util/hash.js';

const REPORT = JSON.parse(readFileSync('test/fixtures/report-v1.json', 'utf8'));
const STATE = readState('diffpool', readFileSync('test/fixtures/summary-v1.txt', 'utf8'));

/** Fits a state of this size into a comment, and returns what can be read back. */
function fit({ files, findings }) {
  const body = fitSummary('diffpool', REPORT, {
    ...STATE,
    reviewed: Array.from({ length: files }, (_, index) => digest(index, 34)),
    findings: Array.from({ length: findings }, (_, index) => ({
      ...STATE.findings[0],
      id: digest(index, 8, 'hex'),
      title: digest([index], 40),
    })),
  });
  expect(body.length).toBeLessThanOrEqual(65_536);
  return readState('diffpool', body);
}

test('a state of ordinary size is kept in full', () => {
  const kept = fit({ files: 500, findings: 20 });
  expect(kept.reviewed).toHaveLength(500);
  expect(kept.findings).toHaveLength(20);
});

test('file hashes are dropped before findings', () => {
  const kept = fit({ files: 9000, findings: 200 });
  expect(kept.reviewed.length).toBeLessThan(9000);
  expect(kept.findings).toHaveLength(200);
});

test('when findings are dropped, no file counts as reviewed, so that they are found again', () => {
  const kept = fit({ files: 9000, findings: 4000 });
  expect(kept.findings.length).toBeLessThan(4000);
  expect(kept.reviewed).toEqual([]);
});
