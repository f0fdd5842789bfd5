// Decides whether a review passes. The commit status follows from the stored state alone.
import { isOpen } from '../findings/states.js';
import type { Gate, StoredState } from '../history/stored-state.js';
import { atLeast, SEVERITIES, type Severity } from '../util/severity.js';
import { count } from '../util/text.js';
import type { Report } from './report.js';
import { filesWith, headlineOf, type Tally } from './wording.js';

export interface CommitStatus {
  readonly state: 'pending' | 'success' | 'failure' | 'error';
  readonly description: string;
}

export function countOpen({ findings, unposted }: StoredState): Record<Severity, number> {
  const counts = { high: 0, medium: 0, low: 0 };
  for (const finding of [...findings, ...unposted]) if (isOpen(finding)) counts[finding.severity]++;
  return counts;
}

export function commitStatus(state: StoredState): CommitStatus {
  const tally = { ...state, counts: countOpen(state), closed: state.findings.filter((finding) => !isOpen(finding)) };
  const fails = failsAsIncomplete(tally, state.gate) || blockingSeverities(tally, state.gate).length > 0;
  return { state: fails ? 'failure' : 'success', description: headlineOf(tally) };
}

/** The message with which the step or the command fails, or undefined if it passes. */
export function gateFailure(report: Report, gate: Gate): string | undefined {
  if (failsAsIncomplete(report, gate)) return incompleteMessage(report);
  const listed = blockingSeverities(report, gate).map((severity) => `${report.counts[severity]} ${severity}`);
  if (!listed.length) return undefined;
  return `Open findings: ${listed.join(' and ')}, and fail-on is ${gate.failOn}. Fix them, or dismiss them on the pull request.`;
}

/** Says why the review is incomplete, if it is. */
export function incompleteMessage(report: Report): string | undefined {
  const failed = filesWith(report, 'failed');
  const reason = failed[0]?.reason ?? 'no key was given';
  if (report.status === 'unavailable') return `Nothing was reviewed: ${reason}.`;
  if (report.status === 'partial') return `${count(failed.length, 'file')} could not be reviewed: ${reason}.`;
  return undefined;
}

function failsAsIncomplete({ status }: Pick<Tally, 'status'>, { failOnIncomplete }: Gate): boolean {
  return failOnIncomplete && (status === 'partial' || status === 'unavailable');
}

function blockingSeverities({ counts }: Pick<Tally, 'counts'>, { failOn }: Gate): Severity[] {
  return failOn === 'none' ? [] : SEVERITIES.filter((severity) => atLeast(severity, failOn) && counts[severity] > 0);
}
