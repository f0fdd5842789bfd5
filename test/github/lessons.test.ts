import { expect, test } from 'vitest';
import { readState, summaryBody } from '../../src/github/markers.js';
import { defectLine, functionSource } from '../support/code.js';
import { makeTracked } from '../support/findings.js';
import { fixture } from '../support/fixtures.js';
import { BAD_GATEWAY, person } from '../support/github.js';
import { pullUrl } from '../support/github-state.js';
import { setUpPullRequest } from '../support/pull-request.js';

const REASON = 'The gateway checks every payment';
const URL = `${pullUrl(2)}#discussion_r7`;

/** A pull request with a defect like one that was dismissed on a merged one. The check accepts every lesson. */
async function afterDismissal(severity, edit = {}) {
  const override = ({ isCheck, text }) =>
    isCheck && text.includes(REASON) && { reply: { verdict: 'confirmed', reason: 'As before.', duplicate_of: 'p1' } };
  const head = { 'a.ts': functionSource('pay', 4, [defectLine('pay', severity)]) };
  const pullRequest = await setUpPullRequest({}, head, { override });
  const { github } = pullRequest;
  const dismissed = { state: 'dismissed', dismissedBy: 'ann', dismissalUrl: URL };
  const findings = [
    makeTracked({ ...dismissed, title: 'Unchecked pay', reason: REASON }),
    makeTracked({ ...dismissed, path: 'z.ts', title: 'A slow loop', reason: 'Unrelated' }),
  ];
  const body = summaryBody('diffpool', { ...readState('diffpool', fixture('summary-v1.txt')), findings }, '');
  github.merged.push([{ ...github.newComment(github.viewer, body), ...edit }]);
  return pullRequest;
}

test('a lesson sends a medium finding to the artifact with a link, also on later runs', async () => {
  const { github, run } = await afterDismissal('medium');
  const heldBack = [{ placement: 'artifact', open: false, dismissedBefore: { url: URL, reason: REASON } }];
  const { report, sent } = await run({ 'fail-on': 'medium' });
  expect(report.findings).toMatchObject(heldBack);
  expect(sent).not.toContain('Unrelated');
  expect((await run({ 'fail-on': 'medium' })).report.findings).toMatchObject(heldBack);
  expect(github.status()).toBe('success');
});

test.each([
  { name: 'accepts it', reply: { verdict: 'confirmed', duplicate_of: 'p1' } },
  { name: 'rejects the finding for it', reply: { verdict: 'rejected', duplicate_of: 'p1' } },
  { name: 'lowers the severity for it', reply: { verdict: 'confirmed', severity: 'medium', duplicate_of: 'p1' } },
])('a lesson never holds back a high finding, even if the check $name', async ({ reply }) => {
  const { provider, run } = await afterDismissal('high');
  provider.override = ({ text }) => text.includes(REASON) && { reply };
  expect((await run()).report.findings).toMatchObject([{ placement: 'inline', severity: 'high' }]);
});

test.each([
  { name: 'someone edited the summary', edit: { editor: person('author') } },
  { name: 'someone else wrote the summary', edit: { author: person('author') } },
  { name: 'learn is off', inputs: { learn: false } },
  { name: 'the query fails', fault: ({ body }) => body.query?.includes('MERGED') && BAD_GATEWAY },
])('the review goes on without lessons if $name', async ({ edit, inputs, fault }) => {
  const { github, run } = await afterDismissal('medium', edit);
  if (fault) github.fault = fault;
  const { report, sent } = await run(inputs);
  expect(report).toMatchObject({ status: 'complete', findings: [{ placement: 'inline' }] });
  expect(sent).not.toContain(REASON);
});
