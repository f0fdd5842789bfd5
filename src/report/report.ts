import type { Check, Finding } from '../findings/finding.js';
import type { ReconciledFinding } from '../findings/tracked-finding.js';
import type { RunUsage } from '../llm/client.js';
import type { FileReport, RunStatus } from '../review/file-statuses.js';
import type { LookupRecord } from '../review/follow-up.js';
import { mostSevereFirst, type Severity } from '../util/severity.js';
import { shorten } from '../util/text.js';
import { VERSION } from '../util/version.js';
import type { RunResult } from './run-result.js';

export interface ReportedFinding {
  /** Only tracked findings have an id. */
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
  /** First reported by an earlier run. */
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

/** The format of report.json. Fields may be added; existing ones must keep their meaning. */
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
  /** What the model asked to see. Reports of release 1 lack it. */
  lookups?: readonly LookupRecord[];
}

const MAX_CODE_LINE_CHARS = 500;

/** `posted` is false when nothing was written to a pull request. */
export function buildReport(result: RunResult, info: RunInfo, posted: boolean): Report {
  const { range, statuses, usage } = result;
  const { entries, unposted } = result.findings;
  const open = entries.filter(({ tracked }) => tracked.state === 'open').map((entry) => reportTracked(entry, posted));
  const findings = [...open, ...unposted.map(reportUnposted)].sort(
    (a, b) => Number(b.open) - Number(a.open) || mostSevereFirst(a, b),
  );
  const countOpen = (severity: Severity): number =>
    findings.filter((finding) => finding.open && finding.severity === severity).length;
  return {
    version: 1,
    diffpool: VERSION,
    ...info,
    status: statuses.status,
    base: range.mergeBase,
    head: range.head,
    counts: { high: countOpen('high'), medium: countOpen('medium'), low: countOpen('low') },
    files: statuses.files,
    findings,
    closed: entries.flatMap(reportClosed),
    lookups: result.lookups,
    ...usage,
  };
}

export function reportTracked(entry: ReconciledFinding, posted: boolean): ReportedFinding {
  const { tracked, location, finding, isNew } = entry;
  const earlierCheck: Check | undefined = tracked.unverified
    ? { result: 'unverified', reason: 'its check could not run' }
    : undefined;
  return {
    id: tracked.id,
    path: tracked.path,
    startLine: location?.startLine ?? tracked.line,
    line: tracked.line,
    side: tracked.side,
    severity: tracked.severity,
    title: tracked.title,
    body: tracked.body,
    placement: reportedPlacement(entry, posted),
    code: shortenLines(location?.code ?? []),
    suggestion: finding?.suggestion,
    check: finding?.check ?? earlierCheck,
    open: true,
    earlier: !isNew,
  };
}

function reportedPlacement({ tracked, isNew }: ReconciledFinding, posted: boolean): ReportedFinding['placement'] {
  if (tracked.placement === 'inline') return 'inline';
  return posted || !isNew ? 'summary' : 'artifact';
}

function reportUnposted(finding: Finding): ReportedFinding {
  const { path, startLine, line, side, severity, title, body, suggestion, check, discardedFor } = finding;
  return {
    path,
    startLine,
    line,
    side,
    severity,
    title,
    body,
    placement: discardedFor ? 'discarded' : 'artifact',
    code: shortenLines(finding.code),
    suggestion,
    check,
    reason: discardedFor,
    open: !discardedFor && check?.result !== 'unsure',
    earlier: false,
  };
}

function reportClosed({ tracked }: ReconciledFinding): ClosedFinding[] {
  const { id, path, line, severity, title, state, fixedIn, dismissedBy } = tracked;
  return state === 'open' ? [] : [{ id, path, line, severity, title, state, fixedIn, dismissedBy }];
}

function shortenLines(code: readonly string[]): string[] {
  return code.map((line) => shorten(line, MAX_CODE_LINE_CHARS));
}
