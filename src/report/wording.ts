// Phrases that all report formats share.

import type { FileReport } from '../review/file-statuses.js';
import { groupBy } from '../util/collections.js';
import { SEVERITIES } from '../util/severity.js';
import { count, displayPath, dollars } from '../util/text.js';
import type { Report, ReportedFinding } from './report.js';

/** Also read back from commit statuses, including those that release 1 set. */
export const REVIEW_COMPLETE = 'Review complete';

export function filesWith(report: Report, ...statuses: FileReport['status'][]): FileReport[] {
  return report.files.filter(({ status }) => statuses.includes(status));
}

export function shortId(commit: string): string {
  return commit.slice(0, 7);
}

export function formatLocation({
  path,
  line,
  side,
}: Pick<ReportedFinding, 'path' | 'line'> & { side?: string }): string {
  return `${displayPath(path)}:${line}${side === 'LEFT' ? ' (removed)' : ''}`;
}

/** What a headline is made from. */
export interface Tally extends Pick<Report, 'status' | 'counts'> {
  readonly failedFiles: number;
  readonly closed: readonly { state: string }[];
}

export function headline(report: Report): string {
  return headlineOf({ ...report, failedFiles: filesWith(report, 'failed').length });
}

/** Says "no findings" only when the review is complete and there never were any. */
export function headlineOf({ status, counts, failedFiles, closed }: Tally): string {
  const open = SEVERITIES.filter((severity) => counts[severity]).map((severity) => `${counts[severity]} ${severity}`);
  const state = {
    complete: REVIEW_COMPLETE,
    partial: `Review incomplete: ${count(failedFiles, 'file')} not reviewed`,
    unavailable: 'Review unavailable: this change needs a human review',
    skipped: 'Nothing to review',
  }[status];
  if (open.length) return `${state}. Open: ${open.join(', ')}`;
  if (status !== 'complete') return state;
  return closed.length ? `${state}: nothing open (${closedCounts(closed)})` : `${state}: no findings`;
}

export function closedCounts(closed: Tally['closed']): string {
  return [...groupBy(closed, ({ state }) => state)].map(([state, { length }]) => `${length} ${state}`).join(', ');
}

const FILE_STATUS_LABELS = [
  { status: 'reviewed', label: 'reviewed' },
  { status: 'unchanged', label: 'reviewed earlier' },
  { status: 'skipped', label: 'skipped' },
  { status: 'failed', label: 'not reviewed' },
] as const;

/** The number of files by status, the tokens, and the cost if it is known. */
export function totals(report: Report): string {
  const files = FILE_STATUS_LABELS.flatMap(({ status, label }) => {
    const total = filesWith(report, status).length;
    return total ? `${total} ${label}` : [];
  });
  const tokens = count(report.usage.inputTokens + report.usage.outputTokens, 'token');
  return `${count(report.files.length, 'file')}${files.length ? ` (${files.join(', ')})` : ''} · ${tokens}${costText(report)}`;
}

function costText({ usage: { cost, costEstimated }, pullRequestCost: total }: Report): string {
  if (cost === null) return ' · cost unknown (set prices)';
  // Reports of release 1 have no cost.
  const own = cost ? ` · ${costEstimated ? 'about ' : ''}${dollars(cost)}` : '';
  return total && total !== cost ? `${own} · about ${dollars(total)} for this pull request so far` : own;
}

/** Problems that lowered the quality of the review without stopping it. */
export function warnings({ findings, fallbacks }: Report): string[] {
  const messages: string[] = [];
  for (const { model, reason } of fallbacks) messages.push(`Fell back to ${model}. ${reason}.`);
  const unverified = findings.filter(({ check }) => check?.result === 'unverified');
  if (unverified[0]) {
    const reason = unverified[0].check?.reason;
    messages.push(`${count(unverified.length, 'finding')} could not be checked a second time: ${reason}.`);
  }
  return messages;
}

/** A note for a finding that was discarded or held back, or that its second check did not confirm. */
export function findingNote({ check, reason, dismissedBefore }: ReportedFinding): string | undefined {
  if (dismissedBefore)
    return `Not posted, because one like it was dismissed on an earlier pull request: ${dismissedBefore.reason}`;
  if (reason) return `Discarded: ${reason}`;
  if (check?.result === 'unsure') return `The second check was unsure: ${check.reason}`;
  return check?.result === 'unverified' ? 'Unverified: the second check could not run.' : undefined;
}
