// Keeps existing review threads in step with the state of their findings.
import type { ReconciledFinding, TrackedFinding } from '../findings/tracked-finding.js';
import { messageOf } from '../util/errors.js';
import { findingBody, withFixedNote } from './markers.js';
import type { PostingTarget } from './post-findings.js';
import type { OwnThread } from './pull-request-history.js';

/**
 * Marks the comments of fixed findings, reopens those that came back, and resolves threads if the token allows it.
 * Returns the findings, with `threadClosed` set on the dismissed ones whose thread it resolved.
 */
export async function updateThreads(
  target: PostingTarget,
  entries: readonly ReconciledFinding[],
  threads: readonly OwnThread[],
): Promise<ReconciledFinding[]> {
  const { client, name, log, redactor } = target;
  const findings = new Map(entries.map(({ tracked }) => [tracked.id, tracked]));
  const setResolved = threadResolver(target);

  for (const thread of threads) {
    let tracked = findings.get(thread.finding.id);
    if (!tracked) continue;
    if (tracked.state === 'dismissed' && !thread.resolved && thread.canResolve) {
      tracked = { ...tracked, threadClosed: await setResolved(thread, true) };
      findings.set(tracked.id, tracked);
    }
    const fixed = tracked.state === 'fixed';
    if (fixed === thread.markedFixed) continue;
    // The mark is added before we resolve a thread and removed after we reopen it. Otherwise a later run could
    // mistake our own resolving for a person's dismissal.
    const reopened = !fixed && (!thread.resolved || (await setResolved(thread, false)));
    const stored: TrackedFinding = { ...tracked, state: reopened ? 'open' : 'fixed' };
    const body = findingBody(name, redactor.redactAll(stored), withFixedNote(thread.text, tracked.fixedIn));
    try {
      await client.write(() =>
        client.octokit.rest.pulls.updateReviewComment({ ...client.repo, comment_id: thread.commentId, body }),
      );
    } catch (error) {
      log.warn(`A finding's comment could not be updated (${messageOf(error)}). The next run will try again.`);
      break;
    }
    if (fixed && !thread.resolved && thread.canResolve) await setResolved(thread, true);
  }
  return entries.map((entry) => ({ ...entry, tracked: findings.get(entry.tracked.id) ?? entry.tracked }));
}

/** Resolving needs "contents: write", which is optional, so the returned function stops trying after one failure. */
function threadResolver({ client }: PostingTarget): (thread: OwnThread, resolved: boolean) => Promise<boolean> {
  let allowed = true;
  return async (thread, resolved) => {
    if (!allowed) return false;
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
