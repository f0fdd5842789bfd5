import { deflateSync, inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readAnswer, readFinding, readState, summaryBody } from '../../src/github/markers.js';
import { fixture } from '../support/fixtures.js';

// Comments and a report as release 1.0.0 wrote them. Every later release must be able to read them.
const SUMMARY = fixture('summary-v1.txt');
const REPORT = JSON.parse(fixture('report-v1.json'));
const STATE = readState('diffpool', SUMMARY);

test('a state of format 1 is read in full', () => {
  expect(STATE).toMatchObject({
    version: 2,
    status: 'partial',
    head: REPORT.head,
    findings: REPORT.findings
      .slice(0, 2)
      .map(({ id, path, line, title }) => ({ id, path, line, title, state: 'open' })),
  });
  expect(STATE.reviewed).toHaveLength(REPORT.files.filter(({ status }) => status === 'reviewed').length);
});

test('a thread of format 1 is read in full', () => {
  const { id, body } = REPORT.findings[0];
  expect(readFinding('diffpool', fixture('thread-v1.txt'), false)).toMatchObject({
    finding: { id, body, state: 'open' },
  });
});

test("another reviewer's state is not read", () => {
  expect(readState('diff', SUMMARY)).toBeUndefined();
});

test.each([
  { name: 'is quoted', body: `> ${SUMMARY}` },
  { name: 'has a later format', body: summaryBody('diffpool', { ...STATE, version: 3 }, '') },
  {
    name: 'unpacks to 50 MB',
    body: `<!-- diffpool:summary:diffpool ${deflateSync(Buffer.alloc(50e6, ' ')).toString('base64')} -->`,
  },
])('a state that $name is not read', ({ body }) => {
  expect(readState('diffpool', body)).toBeUndefined();
});

test('a damaged state is read in full or not at all', () => {
  fc.assert(
    fc.property(fc.nat(SUMMARY.indexOf('\n')), fc.nat(8), fc.string({ maxLength: 8 }), (at, length, insert) => {
      const state = readState('diffpool', SUMMARY.slice(0, at) + insert + SUMMARY.slice(at + length));
      expect(state).toBeOneOf([undefined, STATE]);
    }),
    { numRuns: 2000 },
  );
});

test('the comments of format 2 are read in full', () => {
  const summary = fixture('summary-v2.txt');
  const stored = JSON.parse(inflateSync(Buffer.from(summary.split(' ')[2], 'base64')));
  expect(readState('diffpool', summary)).toEqual(stored);
  expect(new Set(stored.findings.map(({ state }) => state)).size).toBe(5);
  expect(readFinding('diffpool', fixture('thread-v2.txt'), false).finding).toMatchObject({
    state: 'dismissed',
    reason: 'It is meant.',
  });
  expect(readAnswer('diffpool', fixture('answer-v2.txt')).withdrawn).toEqual({
    by: 'maintainer',
    reason: 'The gateway checks it.',
  });
});
