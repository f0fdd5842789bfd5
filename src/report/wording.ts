// Phrases that all report formats share.

import type { FileReport } from '../review/file-statuses.js';
import { SEVERITIES } from '../util/severity.js';
import { count, displayPath } from '../util/text.js';
import type { Report, ReportedFinding } from './report.js';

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

/** Says "no findings" only when the review is complete. */
export function headline(report: Report): string {
  const open = SEVERITIES.filter((severity) => report.counts[severity])
    .map((severity) => `${report.counts[severity]} ${severity}`)
    .join(', ');
  const failed = count(filesWith(report, 'failed').length, 'file');
  const state = {
    complete: 'Review complete',
    partial: `Review incomplete: ${failed} not reviewed`,
    unavailable: 'Review unavailable: this change needs a human review',
    skipped: 'Nothing to review',
  }[report.status];
  if (open) return `${state}. Open: ${open}`;
  return report.status === 'complete' ? `${state}: no findings` : state;
}

const FILE_STATUS_LABELS = [
  { status: 'reviewed', label: 'reviewed' },
  { status: 'unchanged', label: 'reviewed earlier' },
  { status: 'skipped', label: 'skipped' },
  { status: 'failed', label: 'not reviewed' },
] as const;

/** The number of files by status, and of tokens. */
export function totals(report: Report): string {
  const files = FILE_STATUS_LABELS.flatMap(({ status, label }) => {
    const total = filesWith(report, status).length;
    return total ? `${total} ${label}` : [];
  });
  const tokens = count(report.usage.inputTokens + report.usage.outputTokens, 'token');
  return `${count(report.files.length, 'file')}${files.length ? ` (${files.join(', ')})` : ''} · ${tokens}`;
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

/** A note for a finding that was discarded, or that its second check did not confirm. */
export function findingNote({ check, reason }: ReportedFinding): string | undefined {
  if (reason) return `Discarded: ${reason}`;
  if (check?.result === 'unsure') return `The second check was unsure: ${check.reason}`;
  return check?.result === 'unverified' ? 'Unverified: the second check could not run.' : undefined;
}
