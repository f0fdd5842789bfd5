// Decides whether a run fails.
import type { Rules } from '../config/rules.js';
import { atLeast, SEVERITIES } from '../util/severity.js';
import { count } from '../util/text.js';
import type { Report } from './report.js';
import { filesWith } from './wording.js';

/** The message with which the step or the command fails, or undefined if it passes. */
export function gateFailure(report: Report, failOn: Rules['failOn'], failOnIncomplete: boolean): string | undefined {
  const incomplete = failOnIncomplete ? incompleteMessage(report) : undefined;
  return incomplete ?? openFindingsMessage(report, failOn);
}

/** Says why the review is incomplete, if it is. */
export function incompleteMessage(report: Report): string | undefined {
  const failed = filesWith(report, 'failed');
  const reason = failed[0]?.reason ?? 'no key was given';
  if (report.status === 'unavailable') return `Nothing was reviewed: ${reason}.`;
  if (report.status === 'partial') return `${count(failed.length, 'file')} could not be reviewed: ${reason}.`;
  return undefined;
}

function openFindingsMessage({ counts }: Report, failOn: Rules['failOn']): string | undefined {
  if (failOn === 'none') return undefined;
  const blocking = SEVERITIES.filter((severity) => atLeast(severity, failOn) && counts[severity] > 0);
  if (!blocking.length) return undefined;
  const listed = blocking.map((severity) => `${counts[severity]} ${severity}`).join(' and ');
  return `Open findings: ${listed}, and fail-on is ${failOn}. Fix or dismiss them.`;
}
