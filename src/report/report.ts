import type { Rules } from '../config/rules.js';
import type { Check, Finding } from '../findings/finding.js';
import type { ReconciledFinding, Reconciliation } from '../history/reconcile.js';
import type { StoredState } from '../history/stored-state.js';
import type { RunUsage } from '../llm/client.js';
import type { FileReport, RunStatus } from '../review/file-statuses.js';
import { atLeast, mostSevereFirst, SEVERITIES, type Severity } from '../util/severity.js';
import { count, shorten } from '../util/text.js';
import { VERSION } from '../util/version.js';

/** What the pipeline comes to, before any of it is published. */
export interface RunResult {
  status: RunStatus;
  base: string;
  head: string;
  files: FileReport[];
  reconciliation: Reconciliation;
  rules: Rules;
  spending: RunUsage;
  progress: Pick<StoredState, 'reviewed' | 'checked'>;
}

export interface ReportedFinding {
  /** Only findings that are put before people have one. */
  id?: string;
  path: string;
  startLine: number;
  line: number;
  side: 'LEFT' | 'RIGHT';
  severity: Severity;
  title: string;
  body: string;
  placement: 'inline' | 'summary' | 'artifact' | 'discarded';
  code: string[];
  suggestion?: Finding['suggestion'];
  check?: Check;
  /** Why it was discarded. */
  reason?: string;
  /** Whether it counts in the outputs and for `fail-on`. */
  open: boolean;
  /** First raised by an earlier run. */
  earlier: boolean;
}

export interface ClosedFinding extends Pick<ReportedFinding, 'path' | 'line' | 'severity' | 'title'> {
  id: string;
  state: 'fixed' | 'dismissed';
  fixedIn?: string;
  dismissedBy?: string;
}

export interface RunInfo {
  name: string;
  repository?: string;
  pullRequest?: number;
  run?: string;
  /** Runs whose artifacts hold the unposted findings of files that this run did not review again. */
  earlierRuns: string[];
}

/** The format of report.json. Fields may be added; none may change its meaning. */
export interface Report extends RunUsage, RunInfo {
  version: 1;
  diffpool: string;
  status: RunStatus;
  base: string;
  head: string;
  counts: Record<Severity, number>;
  files: FileReport[];
  findings: ReportedFinding[];
  closed: ClosedFinding[];
}

const LONGEST_CODE_LINE = 500;

/** `posted` is false when nothing was written to a pull request. */
export function buildReport(
  { status, base, head, files, reconciliation, spending }: RunResult,
  origin: RunInfo,
  posted: boolean,
): Report {
  const open = reconciliation.entries
    .filter(({ tracked }) => tracked.state === 'open')
    .map((entry) => fromEntry(entry, posted));
  const findings = [...open, ...reconciliation.unposted.map(fromUnposted)].sort(
    (a, b) => Number(b.open) - Number(a.open) || mostSevereFirst(a, b),
  );
  const counted = (severity: Severity): number =>
    findings.filter((finding) => finding.open && finding.severity === severity).length;
  const closed = reconciliation.entries.flatMap(
    ({ tracked: { id, path, line, severity, title, state, fixedIn, dismissedBy } }) =>
      state === 'open' ? [] : { id, path, line, severity, title, state, fixedIn, dismissedBy },
  );
  const counts = { high: counted('high'), medium: counted('medium'), low: counted('low') };
  return { version: 1, diffpool: VERSION, ...origin, status, base, head, counts, files, findings, closed, ...spending };
}

export function fromEntry({ tracked, place, finding, isNew }: ReconciledFinding, posted: boolean): ReportedFinding {
  const { id, path, line, side, severity, title, body } = tracked;
  const earlierCheck: Check | undefined = tracked.unverified
    ? { result: 'unverified', reason: 'its check could not run' }
    : undefined;
  return {
    ...{ id, path, startLine: place?.startLine ?? line, line, side, severity, title, body },
    placement: tracked.placement === 'inline' ? 'inline' : posted || !isNew ? 'summary' : 'artifact',
    code: clip(place?.code ?? []),
    suggestion: finding?.suggestion,
    check: finding?.check ?? earlierCheck,
    open: true,
    earlier: !isNew,
  };
}

function fromUnposted({
  path,
  startLine,
  line,
  side,
  severity,
  title,
  body,
  code,
  suggestion,
  check,
  discardedFor,
}: Finding): ReportedFinding {
  return {
    ...{ path, startLine, line, side, severity, title, body },
    placement: discardedFor ? 'discarded' : 'artifact',
    ...{ code: clip(code), suggestion, check, reason: discardedFor },
    open: !discardedFor && check?.result !== 'unsure',
    earlier: false,
  };
}

function clip(code: readonly string[]): string[] {
  return code.map((line) => shorten(line, LONGEST_CODE_LINE));
}

/** Why the step or the command should fail, if it should. */
export function failureOf(report: Report, failOn: Rules['failOn'], failOnIncomplete: boolean): string | undefined {
  const failed = report.files.filter(({ status }) => status === 'failed');
  const why = failed[0]?.reason ?? 'no key was given';
  if (failOnIncomplete && report.status === 'unavailable') return `Nothing was reviewed: ${why}.`;
  if (failOnIncomplete && report.status === 'partial')
    return `${count(failed.length, 'file')} could not be reviewed: ${why}.`;
  const blocking = SEVERITIES.filter(
    (severity) => failOn !== 'none' && atLeast(severity, failOn) && report.counts[severity],
  );
  const listed = blocking.map((severity) => `${report.counts[severity]} ${severity}`).join(' and ');
  return listed ? `Open findings: ${listed}, and fail-on is ${failOn}. Fix or dismiss them.` : undefined;
}
