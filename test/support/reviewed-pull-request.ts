// A pull request that has been reviewed once, for tests of what later runs do.
import { expect } from 'vitest';
import { defectLine, functionSource } from './code.js';
import { setUpPullRequest } from './pull-request.js';

export const ORIGINAL = functionSource('old', 12);
export const DEFECTIVE = ORIGINAL + functionSource('pay', 8, [defectLine('pay')]);
export const FIXED = ORIGINAL + functionSource('pay', 8);

/** A provider override that reports these findings in every review, and leaves checks alone. */
export const reports =
  (...findings: object[]) =>
  ({ isCheck }: { isCheck: boolean }) =>
    !isCheck && { reply: { findings } };

/** It has one high finding in a.ts and one low finding in b.ts. `countOpen` runs again and counts the high ones. */
export async function reviewedPullRequest(inputs?: object) {
  const pullRequest = await setUpPullRequest(
    { 'a.ts': ORIGINAL },
    { 'a.ts': DEFECTIVE, 'b.ts': functionSource('b', 4, [defectLine('minor', 'low')]) },
  );
  const countOpen = async () => (await pullRequest.run(inputs)).report.counts.high;
  expect(await countOpen()).toBe(1);
  return { ...pullRequest, countOpen };
}
