// Posts findings as one review, and keeps their threads in step with them.
import type { ReconciledFinding } from '../history/reconcile.js';
import { inlineComment } from '../report/comments.js';
import { fromEntry } from '../report/report.js';
import { messageOf } from '../util/errors.js';
import type { Log } from '../util/log.js';
import type { Redactor } from '../util/redactor.js';
import { mostSevereFirst } from '../util/severity.js';
import { count, shorten } from '../util/text.js';
import { GitHubError } from './client.js';
import { findingBody, withFixedNote } from './markers.js';
import { type OwnThread, type PullRequestRef, readPullRequestHistory } from './pull-request-history.js';

export interface PostingTarget extends PullRequestRef {
  head: string;
  log: Log;
  redactor: Redactor;
}

// Escaping can make a text five times as long, and a comment holds 65,536 characters.
const BODY_CHARS = 8000;
// Causes that no smaller batch would get around, and that may be gone by the next run.
const WHOLE_REVIEW_REFUSED = /commit|pending review|locked/i;

/** Sets each entry's placement. Throws only when the token may not write. */
export async function postFindings(
  target: PostingTarget,
  entries: readonly ReconciledFinding[],
  most: number,
): Promise<void> {
  const waiting = entries.filter(
    ({ tracked, place }) => tracked.state === 'open' && tracked.placement === 'pending' && place?.intact,
  );
  const postable = waiting
    .filter(({ place }) => place?.inDiff)
    .sort((a, b) => mostSevereFirst(a.tracked, b.tracked))
    .slice(0, most);
  for (const entry of waiting) if (!postable.includes(entry)) entry.tracked.placement = 'summary';
  try {
    await postReview(target, postable);
  } catch (error) {
    if (!(error instanceof GitHubError) || error.forbidden) throw error;
    target.log.warn(
      `The review could not be posted (${error.message}), so its findings are in the summary. The next run posts them.`,
    );
  }
}

/** One bad comment fails a whole review, unnamed, so a refused review is halved until that comment stands alone. */
async function postReview(target: PostingTarget, entries: readonly ReconciledFinding[]): Promise<void> {
  const { client, name, number, head } = target;
  const [first] = entries;
  if (!first) return;
  const review = {
    ...client.repo,
    pull_number: number,
    commit_id: head,
    event: 'COMMENT' as const,
    body: `${name}: ${count(entries.length, 'new finding')}.`,
    comments: entries.map((entry) => commentFor(target, entry)),
  };
  const wasSaved = async (): Promise<boolean> =>
    (await readPullRequestHistory(target)).threads.some(({ finding }) => finding.id === first.tracked.id);
  try {
    await client.write(() => client.octokit.rest.pulls.createReview(review), wasSaved);
    for (const { tracked } of entries) tracked.placement = 'inline';
  } catch (error) {
    if (
      !(error instanceof GitHubError) ||
      error.status !== 422 ||
      error.limitedForMs ||
      WHOLE_REVIEW_REFUSED.test(error.message)
    )
      throw error;
    if (entries.length === 1) return void Object.assign(first.tracked, { placement: 'summary' });
    const byFile = entries.toSorted((a, b) => a.tracked.path.localeCompare(b.tracked.path));
    await postReview(target, byFile.slice(0, byFile.length / 2));
    await postReview(target, byFile.slice(Math.floor(byFile.length / 2)));
  }
}

function commentFor(
  { name, redactor }: PostingTarget,
  entry: ReconciledFinding,
): { path: string; body: string; line: number; side: string; start_line?: number; start_side?: string } {
  const finding = redactor.redactAll(fromEntry(entry, true));
  const body = findingBody(
    name,
    redactor.redactAll(entry.tracked),
    inlineComment({ ...finding, body: shorten(finding.body, BODY_CHARS) }),
  );
  const { line, side, startLine } = finding;
  return {
    path: entry.tracked.path,
    body,
    line,
    side,
    ...(startLine < line && { start_line: startLine, start_side: side }),
  };
}

/** Marks fixed findings' comments, reopens those that are back, and resolves threads where the token may. */
export async function updateThreads(
  target: PostingTarget,
  entries: readonly ReconciledFinding[],
  threads: readonly OwnThread[],
): Promise<void> {
  const { client, name, log, redactor } = target;
  let mayResolve = true;
  const setResolved = async (thread: OwnThread, resolved: boolean): Promise<boolean> => {
    if (!mayResolve) return false;
    const mutation = `mutation ($id: ID!) { ${resolved ? '' : 'un'}resolveReviewThread(input: { threadId: $id }) { clientMutationId } }`;
    // This needs "contents: write", which is optional.
    mayResolve = await client
      .write(() => client.graphql(mutation, { id: thread.nodeId }))
      .then(
        () => true,
        () => false,
      );
    return mayResolve;
  };

  for (const thread of threads) {
    const tracked = entries.find((entry) => entry.tracked.id === thread.finding.id)?.tracked;
    if (!tracked) continue;
    const fixed = tracked.state === 'fixed';
    if (tracked.state === 'dismissed' && !thread.resolved && thread.canResolve)
      tracked.threadClosed = await setResolved(thread, true);
    if (fixed === thread.saysFixed) continue;
    // The note goes on before the thread is resolved and comes off after it is reopened, so that our own
    // resolving is never taken for a person's dismissal.
    const reopened = fixed || !thread.resolved || (await setResolved(thread, false));
    const record = redactor.redactAll({
      ...tracked,
      state: fixed || !reopened ? ('fixed' as const) : ('open' as const),
    });
    const body = findingBody(name, record, withFixedNote(thread.text, tracked.fixedIn));
    try {
      await client.write(() =>
        client.octokit.rest.pulls.updateReviewComment({ ...client.repo, comment_id: thread.commentId, body }),
      );
    } catch (error) {
      return log.warn(`A finding's comment could not be updated (${messageOf(error)}). The next run tries again.`);
    }
    if (fixed && !thread.resolved && thread.canResolve) await setResolved(thread, true);
  }
}
