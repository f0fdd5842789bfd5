// What the model is shown when someone replies to a finding.
import { expect, test } from 'vitest';
import { defectLine, functionSource } from '../support/code.js';
import { setUpPullRequest } from '../support/pull-request.js';
import { DEFECTIVE, reports } from '../support/reviewed-pull-request.js';

const FINDING = {
  path: 'a.ts',
  quote: defectLine('pay'),
  severity: 'high',
  title: 'T',
  suggestion: 'sum = safe(sum);',
};
const BASE = { 'api/gateway.ts': functionSource('guard', 400), '.env': 'PASSWORD=in-the-env-file\n' };

/** The request about the last of these replies. */
async function requestAfter(...replies) {
  const { github, provider, run } = await setUpPullRequest(BASE, { 'a.ts': DEFECTIVE }, { override: reports(FINDING) });
  await run();
  provider.override = undefined;
  const events = replies.map((reply) => github.addComment('maintainer', reply, github.threads[0]));
  return (await run({}, events.at(-1))).sent;
}

test('it sees the lines that a link points to, and its own suggested fix, but no private file', async () => {
  const sent = await requestAfter('See https://github.test/acme/shop/blob/main/api/gateway.ts#L390-L392 and .env');
  expect(sent).toContain('factors.guard_388');
  expect(sent).toContain('sum = safe(sum);');
  expect(sent).not.toContain('in-the-env-file');
});

test('in a long thread it sees the first reply, the code that it names, and the latest replies', async () => {
  const remarks = Array.from({ length: 20 }, (_, index) => `Remark ${index}.`);
  const sent = await requestAfter('See gateway.ts:390', ...remarks);
  expect(sent).toMatch(/factors\.guard_388.*See gateway\.ts:390.*left out.*Remark 19\./s);
  expect(sent).not.toContain('Remark 3.');
});

test('it does not see the notification that a mailed reply quotes', async () => {
  const sent = await requestAfter('It is meant.\r\n\r\nOn Mon, bot wrote:\r\n> https://github.test/unsubscribe/abc');
  expect(sent).toContain('It is meant.');
  expect(sent).not.toContain('unsubscribe');
});
