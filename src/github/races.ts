// GitHub has no locks, so two runs can post the same finding at once. The earlier comment stands.
import { applyDecisions } from '../findings/decisions.js';
import { isSameDefect, type KnownFinding } from '../findings/identity.js';
import type { ReconciledFinding, TrackedFinding } from '../findings/tracked-finding.js';
import { postedFindings } from '../history/history.js';
import { atLeast } from '../util/severity.js';
import type { PostingTarget } from './post-findings.js';
import type { FindingThread, PullRequestHistory } from './pull-request-history.js';

/** Gives this run's findings their links, adds what other runs and people have done since, and deletes repeated threads. */
export async function mergeWithOtherRuns(
  { client, rules }: PostingTarget,
  entries: readonly ReconciledFinding[],
  history: PullRequestHistory,
): Promise<ReconciledFinding[]> {
  const threads = new Map(history.threads.map((thread) => [thread.finding.id, thread]));
  const byId = new Map(entries.map((entry) => [entry.tracked.id, entry]));
  const repeated: FindingThread[] = [...history.repeatedThreads];
  const order = ({ id }: TrackedFinding): number => threads.get(id)?.commentId ?? Number.POSITIVE_INFINITY;

  for (const other of postedFindings(history).filter(({ id }) => !byId.has(id))) {
    const twin = entries.find(({ isNew, finding }) => isNew && finding && isSameDefect(asKnown(other), finding));
    if (twin && order(twin.tracked) < order(other)) continue;
    const severity = twin && atLeast(twin.tracked.severity, other.severity) ? twin.tracked.severity : other.severity;
    byId.set(other.id, { tracked: { ...other, severity }, isNew: false });
    if (!twin) continue;
    byId.delete(twin.tracked.id);
    repeated.push(...history.threads.filter(({ finding }) => finding.id === twin.tracked.id));
  }

  for (const { ours, replies, commentId } of repeated) {
    if (!ours || replies.length || client.isOutOfTime) continue;
    const comment = { ...client.repo, comment_id: commentId };
    // The other run may have deleted it already.
    await client.write(() => client.octokit.rest.pulls.deleteReviewComment(comment)).catch(() => {});
  }

  return [...byId.values()].map((entry) => {
    const thread = threads.get(entry.tracked.id);
    const tracked = applyDecisions(entry.tracked, history.decisions, rules.dismissBy);
    return thread ? { ...entry, url: thread.url, tracked: { ...tracked, placement: 'inline' } } : { ...entry, tracked };
  });
}

function asKnown(tracked: TrackedFinding): KnownFinding {
  return { ...tracked, lines: { ...tracked, startLine: tracked.line - tracked.print.lines.length + 1 } };
}
