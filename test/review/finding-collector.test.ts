import { expect, test } from 'vitest';
import { defectiveFiles } from '../support/code.js';
import { findingsIn, KEYS } from '../support/provider.js';
import { setUpPullRequest } from '../support/pull-request.js';

test('a key in the path of an invented finding does not reach the report', async () => {
  const invented = { path: `src/${KEYS[0]}.ts`, quote: 'nowhere();', severity: 'high', title: 'Invented', body: 'B' };
  const override = ({ isCheck, text }) => !isCheck && { reply: { findings: [...findingsIn(text), invented] } };
  const { run } = await setUpPullRequest({}, defectiveFiles('a'), { override });
  const { report } = await run();
  expect(report.findings.find(({ title }) => title === 'Invented').path).toBe('src/[REDACTED].ts');
  expect(JSON.stringify(report)).not.toContain(KEYS[0]);
});
