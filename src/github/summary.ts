// The one summary comment, which also carries the state.
import type { TrackedFinding } from '../findings/tracked-finding.js';
import type { StoredState } from '../history/stored-state.js';
import { type SummaryLimits, summaryComment } from '../report/comments.js';
import type { Report } from '../report/report.js';
import { mostSevereFirst } from '../util/severity.js';
import { shorten } from '../util/text.js';
import { GitHubError } from './client.js';
import { summaryBody } from './markers.js';
import type { PostingTarget } from './post-findings.js';
import { readPullRequestHistory } from './pull-request-history.js';

const MAX_BODY_CHARS = 65_000;
const SUMMARY_LIMITS: SummaryLimits[] = [
  { bodyChars: 1500, findings: 500, files: 60 },
  { bodyChars: 300, findings: 500, files: 30 },
  { bodyChars: 0, findings: 500, files: 10 },
];

/** Yields smaller and smaller summaries. It drops prose first, then file hashes, and findings last. */
function* shrinkingSummaries(state: StoredState): Generator<[StoredState, SummaryLimits]> {
  let smaller = state;
  let limits = SUMMARY_LIMITS[0] as SummaryLimits;
  for (limits of SUMMARY_LIMITS) {
    // An inline finding's thread holds its body.
    const findings = state.findings.map((finding) => ({
      ...finding,
      body:
        finding.placement === 'inline' || finding.state !== 'open' || !limits.bodyChars
          ? ''
          : shorten(finding.body, limits.bodyChars),
    }));
    smaller = { ...state, findings };
    yield [smaller, limits];
  }
  while (smaller.reviewed.length) {
    smaller = { ...smaller, reviewed: smaller.reviewed.slice(0, smaller.reviewed.length * 0.8) };
    yield [smaller, limits];
  }
  while (limits.findings) {
    limits = { ...limits, findings: Math.floor(limits.findings * 0.7) };
    yield [smaller, limits];
  }
  // With no file hashes left, the next run reviews everything again and finds what is dropped here.
  const rank = (finding: TrackedFinding): number =>
    finding.state === 'fixed' ? 2 : Number(finding.placement === 'inline');
  smaller = { ...smaller, findings: smaller.findings.toSorted((a, b) => rank(a) - rank(b) || mostSevereFirst(a, b)) };
  while (smaller.findings.length) {
    smaller = { ...smaller, findings: smaller.findings.slice(0, smaller.findings.length * 0.8) };
    yield [smaller, { ...limits, files: 0 }];
  }
}

export function fitSummary(name: string, report: Report, state: StoredState): string {
  let body = '';
  for (const [kept, limits] of shrinkingSummaries(state)) {
    body = summaryBody(name, kept, summaryComment(report, limits));
    if (body.length <= MAX_BODY_CHARS) break;
  }
  return body;
}

export async function writeSummary(target: PostingTarget, body: string, existing: number | undefined): Promise<void> {
  const { client, number } = target;
  const { issues } = client.octokit.rest;
  try {
    if (existing !== undefined)
      return await client.write(() => issues.updateComment({ ...client.repo, comment_id: existing, body }));
  } catch (error) {
    // Someone has just deleted it.
    if (!(error instanceof GitHubError) || error.status !== 404) throw error;
  }
  const wasSaved = async (): Promise<boolean> => (await readPullRequestHistory(target)).summaryId !== undefined;
  await client.write(() => issues.createComment({ ...client.repo, issue_number: number, body }), wasSaved);
}
