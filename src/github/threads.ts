// Keeps existing review threads in step with the state of their findings.
import type { ReconciledFinding, TrackedFinding } from '../findings/tracked-finding.js';
import { updatedComment } from '../report/thread-comment.js';
import { messageOf } from '../util/errors.js';
import { GitHubError } from './errors.js';
import { findingBody } from './markers.js';
import type { PostingTarget } from './post-findings.js';
import type { FindingThread } from './pull-request-history.js';

type SetResolved = (thread: FindingThread, resolved: boolean) => Promise<boolean>;

/**
 * Makes each comment say what became of its finding, and resolves or reopens its thread if the token allows it.
 * Returns the findings with `threadClosed` up to date.
 */
export async function updateThreads(
  target: PostingTarget,
  entries: readonly ReconciledFinding[],
  threads: readonly FindingThread[],
): Promise<ReconciledFinding[]> {
  const findings = new Map(entries.map(({ tracked }) => [tracked.id, tracked]));
  const setResolved = threadResolver(target);
  for (const thread of threads) {
    let tracked = findings.get(thread.finding.id);
    if (!tracked || target.client.isOutOfTime) continue;
    if (tracked.state === 'open' && thread.resolved && tracked.threadClosed && (await setResolved(thread, false))) {
      tracked = { ...tracked, threadClosed: undefined };
      findings.set(tracked.id, tracked);
    }
    // The comment is marked before its thread is resolved, or a later run could take that for a person's dismissal.
    if (!(await updateComment(target, thread, tracked))) break;
    if (tracked.state !== 'open' && !thread.resolved && !tracked.threadClosed && (await setResolved(thread, true))) {
      findings.set(tracked.id, { ...tracked, threadClosed: true });
    }
  }
  return entries.map((entry) => ({ ...entry, tracked: findings.get(entry.tracked.id) ?? entry.tracked }));
}

/** Returns false if GitHub refuses it. */
async function updateComment(target: PostingTarget, thread: FindingThread, current: TrackedFinding): Promise<boolean> {
  const { client, name, log, redactor } = target;
  const posted = thread.finding;
  const tracked = redactor.redactAll(current);
  const text = updatedComment(thread.text, posted, tracked);
  if (!thread.ours || (text === thread.text && tracked.state === posted.state)) return true;
  // The marker keeps the lines as they were posted, which tell a claimed fix from a dismissal.
  const body = findingBody(name, { ...tracked, print: posted.print }, text);
  try {
    await client.write(() =>
      client.octokit.rest.pulls.updateReviewComment({ ...client.repo, comment_id: thread.commentId, body }),
    );
    return true;
  } catch (error) {
    // Someone has just deleted it.
    if (error instanceof GitHubError && error.status === 404) return true;
    log.warn(`A finding's comment could not be updated (${messageOf(error)}). The next run will try again.`);
    return false;
  }
}

/** Resolving needs "contents: write", which is optional, so the returned function stops trying after one failure. */
function threadResolver({ client }: PostingTarget): SetResolved {
  let allowed = true;
  return async (thread, resolved) => {
    if (!allowed || !thread.canToggle) return false;
    const field = resolved ? 'resolveReviewThread' : 'unresolveReviewThread';
    const mutation = `mutation ($id: ID!) { ${field}(input: { threadId: $id }) { clientMutationId } }`;
    try {
      await client.write(() => client.graphql(mutation, { id: thread.nodeId }));
    } catch {
      allowed = false;
    }
    return allowed;
  };
}
