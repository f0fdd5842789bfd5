import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFinding, readState, summaryBody } from '../../src/github/markers.js';
import { fitSummary } from '../../src/github/summary.js';
import { digest } from '../../src/util/hash.js';

// Comments and a report as release 1.0.0 wrote them. They must open in every later release.
const fixture = (name) => readFileSync(`test/fixtures/${name}`, 'utf8');
const SUMMARY = fixture('summary-v1.txt');
const REPORT = JSON.parse(fixture('report-v1.json'));
const STATE = readState('diffpool', SUMMARY);

test('the state and the threads of format 1 open whole', () => {
  expect(STATE).toMatchObject({
    version: 1,
    head: REPORT.head,
    findings: REPORT.findings
      .slice(0, 2)
      .map(({ id, path, line, title }) => ({ id, path, line, title, state: 'open' })),
  });
  expect(STATE.reviewed).toHaveLength(REPORT.files.filter(({ status }) => status === 'reviewed').length);
  const { id, body } = REPORT.findings[0];
  expect(readFinding('diffpool', fixture('thread-v1.txt'), false)).toMatchObject({
    markedFixed: false,
    finding: { id, body },
  });
});

test("another name's state, a quoted one, a later format and a bomb are not read", () => {
  const bomb = `<!-- diffpool:summary:diffpool ${deflateSync(Buffer.alloc(50e6, ' ')).toString('base64')} -->`;
  const bodies = [`> ${SUMMARY}`, summaryBody('diffpool', { ...STATE, version: 2 }, ''), bomb];
  expect([readState('diff', SUMMARY), ...bodies.map((body) => readState('diffpool', body))]).toEqual(
    Array(4).fill(undefined),
  );
});

test('a damaged state is read whole or not at all', () => {
  fc.assert(
    fc.property(fc.nat(SUMMARY.indexOf('\n')), fc.nat(8), fc.string({ maxLength: 8 }), (at, length, insert) => {
      expect([undefined, STATE]).toContainEqual(
        readState('diffpool', SUMMARY.slice(0, at) + insert + SUMMARY.slice(at + length)),
      );
    }),
    { numRuns: 2000 },
  );
});

test.each([
  [500, 20, true, true],
  [9000, 200, false, true],
  [9000, 4000, false, false],
])('%i marks and %i findings fit: all marks %s, all findings %s', (marks, amount, allMarks, allFindings) => {
  const reviewed = Array.from({ length: marks }, (_, index) => digest(index, 34));
  const findings = Array.from({ length: amount }, (_, index) => ({
    ...STATE.findings[0],
    id: digest(index, 8, 'hex'),
    title: digest([index], 40),
  }));
  const body = fitSummary('diffpool', REPORT, { ...STATE, reviewed, findings });
  const kept = readState('diffpool', body);
  expect([body.length <= 65_536, kept.reviewed.length === marks, kept.findings.length === amount]).toEqual([
    true,
    allMarks,
    allFindings,
  ]);
  // A dropped finding must be found again, so no file may then count as reviewed.
  expect(allFindings || kept.reviewed.length === 0).toBe(true);
});
