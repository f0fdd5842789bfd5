// Posts new findings as the inline comments of one review.

import type { Rules } from '../config/rules.js';
import type { Placement, ReconciledFinding } from '../findings/tracked-finding.js';
import { reportTracked } from '../report/report.js';
import { threadComment } from '../report/thread-comment.js';
import type { Log } from '../util/log.js';
import type { Redactor } from '../util/redactor.js';
import { mostSevereFirst } from '../util/severity.js';
import { count } from '../util/text.js';
import { withoutOwnDraft } from './drafts.js';
import { GitHubError } from './errors.js';
import { findingBody } from './markers.js';
import { type PullRequestRef, readPullRequestHistory } from './pull-request-history.js';

export interface PostingTarget extends PullRequestRef {
  readonly head: string;
  readonly rules: Pick<Rules, 'maxComments' | 'replies' | 'dismissBy'>;
  readonly log: Log;
  readonly redactor: Redactor;
}

export interface PostResult {
  /** The same findings, each with the placement that it ended up with. */
  readonly entries: readonly ReconciledFinding[];
  /** Set when nothing else should be written, usually because the token is read-only. */
  readonly error?: unknown;
}

interface ReviewComment {
  path: string;
  body: string;
  line: number;
  side: string;
  start_line?: number;
  start_side?: string;
}

// These errors concern the whole review, so a smaller one would fail too. They may be gone by the next run.
const WHOLE_REVIEW_REJECTED = /commit|pending review|locked/i;

export async function postFindings(target: PostingTarget, entries: readonly ReconciledFinding[]): Promise<PostResult> {
  const pending = entries.filter(
    ({ tracked, location }) => tracked.state === 'open' && tracked.placement === 'pending' && location?.intact,
  );
  const inline = pending
    .filter(({ location }) => location?.inDiff)
    .sort((a, b) => mostSevereFirst(a.tracked, b.tracked))
    .slice(0, target.rules.maxComments);
  const placements = new Map<ReconciledFinding, Placement>();
  for (const entry of pending) if (!inline.includes(entry)) placements.set(entry, 'summary');
  const placed = (): ReconciledFinding[] =>
    entries.map((entry) => {
      const placement = placements.get(entry);
      return placement ? { ...entry, tracked: { ...entry.tracked, placement } } : entry;
    });

  try {
    for await (const { entry, placement } of postReview(target, inline)) placements.set(entry, placement);
  } catch (error) {
    if (!(error instanceof GitHubError) || error.forbidden) return { entries: placed(), error };
    target.log.warn(
      `The review could not be posted (${error.message}), so its findings are in the summary. The next run will post them.`,
    );
  }
  return { entries: placed() };
}

/** GitHub rejects a whole review for one bad comment and does not say which, so a rejected review is split in two. */
async function* postReview(
  target: PostingTarget,
  entries: readonly ReconciledFinding[],
): AsyncGenerator<{ entry: ReconciledFinding; placement: Placement }> {
  const { client, name, number, head } = target;
  const [first] = entries;
  if (!first) return;
  const review = {
    ...client.repo,
    pull_number: number,
    commit_id: head,
    event: 'COMMENT' as const,
    body: `${name}: ${count(entries.length, 'new finding')}.`,
    comments: entries.map((entry) => reviewComment(target, entry)),
  };
  const wasSaved = async (): Promise<boolean> =>
    (await readPullRequestHistory(target)).threads.some(({ finding }) => finding.id === first.tracked.id);
  try {
    await withoutOwnDraft(target, () =>
      client.write(() => client.octokit.rest.pulls.createReview(review), { wasSaved }),
    );
    for (const entry of entries) yield { entry, placement: 'inline' };
  } catch (error) {
    if (!isRejectedComment(error)) throw error;
    if (entries.length === 1) {
      yield { entry: first, placement: 'summary' };
      return;
    }
    const byFile = entries.toSorted((a, b) => a.tracked.path.localeCompare(b.tracked.path));
    const middle = Math.floor(byFile.length / 2);
    yield* postReview(target, byFile.slice(0, middle));
    yield* postReview(target, byFile.slice(middle));
  }
}

function isRejectedComment(error: unknown): boolean {
  return (
    error instanceof GitHubError &&
    error.status === 422 &&
    !error.temporary &&
    !WHOLE_REVIEW_REJECTED.test(error.message)
  );
}

function reviewComment({ name, redactor, rules }: PostingTarget, entry: ReconciledFinding): ReviewComment {
  const finding = redactor.redactAll(reportTracked(entry, true));
  const text = threadComment(finding, rules.replies && !entry.tracked.byRule);
  const { line, side, startLine } = finding;
  return {
    path: entry.tracked.path,
    body: findingBody(name, redactor.redactAll(entry.tracked), text),
    line,
    side,
    ...(startLine < line && { start_line: startLine, start_side: side }),
  };
}
