// Phrases that every rendering of a report shares.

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

/** An incomplete review never says that nothing was found. */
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
  return open ? `${state}. Open: ${open}` : report.status === 'complete' ? `${state}: no findings` : state;
}

export function totals(report: Report): string {
  const statuses = [
    ['reviewed', 'reviewed'],
    ['unchanged', 'reviewed earlier'],
    ['skipped', 'skipped'],
    ['failed', 'not reviewed'],
  ] as const;
  const files = statuses.flatMap(([status, words]) =>
    filesWith(report, status).length ? `${filesWith(report, status).length} ${words}` : [],
  );
  const tokens = count(report.usage.inputTokens + report.usage.outputTokens, 'token');
  return `${count(report.files.length, 'file')}${files.length ? ` (${files.join(', ')})` : ''} · ${tokens}`;
}

/** What went less well than it should have. */
export function warnings(report: Report): string[] {
  const unverified = report.findings.filter(({ check }) => check?.result === 'unverified');
  const invented = report.findings.filter(({ placement, code }) => placement === 'discarded' && !code.length);
  const onlyInvented = invented.length > 0 && invented.length === report.findings.length;
  return [
    ...(onlyInvented
      ? ['All that the model reported was about code that does not exist. It may be too weak to review.']
      : []),
    ...report.fallbacks.map(({ model, reason }) => `Fell back to ${model}. ${reason}.`),
    ...(unverified[0]
      ? [`${count(unverified.length, 'finding')} could not be checked a second time: ${unverified[0].check?.reason}.`]
      : []),
  ];
}

/** Words for what a reader should know of a finding beyond its severity. */
export function qualifiers({ check, reason }: ReportedFinding): string | undefined {
  if (reason) return `Discarded: ${reason}`;
  if (check?.result === 'unsure') return `Its second check was unsure: ${check.reason}`;
  return check?.result === 'unverified' ? 'Unverified: its second check could not run.' : undefined;
}
