import { expect, test } from 'vitest';
import { readState } from '../../src/github/markers.js';
import { fitSummary } from '../../src/github/summary.js';
import { digest } from '../../src/util/hash.js';
import { fixture } from '../support/fixtures.js';
import { pullUrl } from '../support/github-state.js';
import { reviewedPullRequest } from '../support/reviewed-pull-request.js';

const REPORT = JSON.parse(fixture('report-v1.json'));
const STATE = readState('diffpool', fixture('summary-v1.txt'));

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

test('with hundreds of findings the summary says how many it leaves out, and a rerun is still free', () => {
  const findings = Array.from({ length: 450 }, (_, index) => ({
    ...REPORT.findings[0],
    title: `A long title, as models write them, about case ${index}`,
    url: `https://github.test/acme/shop/pull/1#discussion_r${index}`,
  }));
  const body = fitSummary('diffpool', { ...REPORT, findings }, STATE);
  const [, hidden] = /no room here for (\d+) more findings/.exec(body);
  expect(body.match(/^- \*\*High/gm)).toHaveLength(450 - hidden);
  expect(readState('diffpool', body).reviewed).toEqual(STATE.reviewed);
});

test('unposted findings give way before file hashes, and the run that has them is noted', () => {
  const unposted = Array.from({ length: 3000 }, (_, index) => ({ ...STATE.findings[0], title: digest(index, 40) }));
  const kept = readState('diffpool', fitSummary('diffpool', REPORT, { ...STATE, unposted, earlierRuns: [] }));
  expect(kept.unposted.length).toBeLessThan(3000);
  expect(kept).toMatchObject({ reviewed: STATE.reviewed, earlierRuns: [REPORT.run] });
});

test('the summary links each finding to its thread, and to the artifact', async () => {
  const { github, thread } = await reviewedPullRequest();
  expect(github.summary()).toContain(`[\`a.ts:${thread.line}\`](${pullUrl(1)}#discussion_r${thread.id})`);
  expect(github.summary()).toMatch(/\[Full report\]\(\S+\/actions\/runs\/\d+#artifacts\)/);
});
