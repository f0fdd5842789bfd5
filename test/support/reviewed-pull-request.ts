// A pull request that has been reviewed once, for tests of what later runs do.
import { expect } from 'vitest';
import { defectLine, functionSource } from './code.js';
import type { Thread } from './github-state.js';
import { setUpPullRequest } from './pull-request.js';

export const ORIGINAL = functionSource('old', 12);
export const DEFECTIVE = ORIGINAL + functionSource('pay', 8, [defectLine('pay')]);
export const FIXED = ORIGINAL + functionSource('pay', 8);

export const GATED = { 'fail-on': 'high' };

/** A provider override that gives this reply to every check. */
export const checksSay =
  (reply: object) =>
  ({ isCheck }: { isCheck: boolean }) =>
    isCheck && { reply };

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
  const { github } = pullRequest;
  expect(await countOpen()).toBe(1);
  return {
    ...pullRequest,
    countOpen,
    thread: github.threads[0],
    /** Comments, in a thread or else in the conversation, and runs the action for that. */
    say: (login: string, body: string, thread?: Thread) =>
      pullRequest.run(inputs, github.addComment(login, body, thread)),
  };
}
