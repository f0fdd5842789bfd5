// The one summary comment, which also carries the state.
import type { TrackedFinding } from '../findings/tracked-finding.js';
import type { StoredState } from '../history/stored-state.js';
import { type SummaryLimits, summaryComment } from '../report/comments.js';
import type { Report } from '../report/report.js';
import { mostSevereFirst } from '../util/severity.js';
import { shorten } from '../util/text.js';
import { GitHubError } from './errors.js';
import { summaryBody } from './markers.js';
import { type PullRequestRef, readPullRequestHistory } from './pull-request-history.js';

const MAX_BODY_CHARS = 65_000;
const MAX_EARLIER_RUNS = 10;
// Below this many rows, file hashes give way first.
const MIN_ROWS = 20;
const SUMMARY_LIMITS: SummaryLimits[] = [
  { bodyChars: 1500, findings: 500, files: 60 },
  { bodyChars: 300, findings: 500, files: 30 },
  { bodyChars: 0, findings: 500, files: 10 },
];

const fewer = <T>(items: readonly T[]): T[] => items.slice(0, items.length * 0.8);

/** Yields smaller and smaller summaries. It drops prose, unposted findings, rows, file hashes, and findings last. */
function* shrinkingSummaries(state: StoredState, run: string): Generator<[StoredState, SummaryLimits]> {
  let smaller = state;
  let limits = SUMMARY_LIMITS[0] as SummaryLimits;
  for (limits of SUMMARY_LIMITS) {
    const { bodyChars } = limits;
    const shortened = (finding: TrackedFinding): TrackedFinding => {
      // An inline finding's thread holds its body.
      const isNeeded = bodyChars > 0 && finding.placement !== 'inline';
      return { ...finding, body: isNeeded ? shorten(finding.body, bodyChars) : '' };
    };
    const unposted = state.unposted.map(shortened).sort(mostSevereFirst);
    smaller = { ...state, findings: state.findings.map(shortened), unposted };
    yield [smaller, limits];
  }
  while (smaller.unposted.length) {
    const earlierRuns = [...new Set([...state.earlierRuns, run])].slice(-MAX_EARLIER_RUNS);
    smaller = { ...smaller, unposted: fewer(smaller.unposted), earlierRuns };
    yield [smaller, limits];
  }
  while (limits.findings > MIN_ROWS) {
    limits = { ...limits, findings: Math.floor(limits.findings * 0.8) };
    yield [smaller, limits];
  }
  while (smaller.reviewed.length || Object.keys(smaller.partial).length) {
    smaller = { ...smaller, reviewed: fewer(smaller.reviewed), partial: {} };
    yield [smaller, limits];
  }
  // With no file hashes left, the next run reviews everything again and finds what is dropped here.
  const rank = ({ state: findingState, placement }: TrackedFinding): number =>
    ['fixed', 'obsolete'].includes(findingState) ? 2 : Number(placement === 'inline');
  const findings = smaller.findings.toSorted((a, b) => rank(a) - rank(b) || mostSevereFirst(a, b));
  // Such a state does not have all findings, so it must not stand in for a finished review.
  smaller = { ...smaller, findings, status: 'partial' };
  while (smaller.findings.length) {
    smaller = { ...smaller, findings: fewer(smaller.findings) };
    yield [smaller, { ...limits, files: 0 }];
  }
}

export function fitSummary(name: string, report: Report, state: StoredState): string {
  let body = '';
  for (const [kept, limits] of shrinkingSummaries(state, report.run ?? '')) {
    body = summaryBody(name, kept, summaryComment(report, limits));
    if (body.length <= MAX_BODY_CHARS) break;
  }
  return body;
}

/** `existing` has the ids of our summaries, oldest first. The oldest is kept. */
export async function writeSummary(ref: PullRequestRef, body: string, existing: readonly number[]): Promise<void> {
  if (await replaceSummaries(ref, body, existing)) return;
  const { client, number } = ref;
  const listSummaries = async (): Promise<readonly number[]> => (await readPullRequestHistory(ref)).summaryIds;
  let isCreated = false;
  const create = async (): Promise<void> => {
    await client.octokit.rest.issues.createComment({ ...client.repo, issue_number: number, body });
    isCreated = true;
  };
  await client.write(create, { wasSaved: async () => (await listSummaries()).length > 0 });
  // Another run may have created one at the same time.
  const ids = await listSummaries().catch(() => []);
  if (ids.length > 1 || !isCreated) await replaceSummaries(ref, body, ids);
}

/** Returns false if there is no summary to update. */
async function replaceSummaries({ client }: PullRequestRef, body: string, ids: readonly number[]): Promise<boolean> {
  const { issues } = client.octokit.rest;
  const [first, ...others] = ids;
  if (first === undefined) return false;
  try {
    await client.write(() => issues.updateComment({ ...client.repo, comment_id: first, body }));
  } catch (error) {
    // Someone has just deleted it.
    if (error instanceof GitHubError && error.status === 404) return false;
    throw error;
  }
  for (const id of others) {
    await client.write(() => issues.deleteComment({ ...client.repo, comment_id: id })).catch(() => {});
  }
  return true;
}
