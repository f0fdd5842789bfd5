import type { Check, Finding } from '../findings/finding.js';
import { isOpen } from '../findings/states.js';
import type { FindingState, ReconciledFinding, TrackedFinding } from '../findings/tracked-finding.js';
import type { RunUsage } from '../llm/client.js';
import type { FileReport, RunStatus } from '../review/file-statuses.js';
import type { LookupRecord } from '../review/follow-up.js';
import { mostSevereFirst, type Severity } from '../util/severity.js';
import { shorten } from '../util/text.js';
import { VERSION } from '../util/version.js';
import { countOpen } from './gate.js';
import { type RunResult, stateOf } from './run-result.js';

export interface ReportedFinding {
  /** Only findings that go on the pull request have an id. */
  id?: string;
  /** Stays the same from run to run, also for a finding without an id. */
  fingerprint?: string;
  /** The address of its thread. */
  url?: string;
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
  check?: Pick<Check, 'result' | 'reason'>;
  /** The dismissal on an earlier pull request that kept it from being posted. */
  dismissedBefore?: Finding['lesson'];
  /** Why it was discarded. */
  reason?: string;
  /** Whether it counts in the outputs and for `fail-on`. */
  open: boolean;
  /** First reported by an earlier run. */
  earlier: boolean;
}

export interface ClosedFinding extends Pick<ReportedFinding, 'path' | 'line' | 'severity' | 'title'> {
  id: string;
  state: Exclude<FindingState, 'open'>;
  url?: string;
  fixedIn?: string;
  dismissedBy?: string;
  reason?: string;
}

export interface RunInfo {
  name: string;
  repository?: string;
  pullRequest?: number;
  run?: string;
  /** Runs whose artifacts hold unposted findings that this report lacks, because the stored state had no room. */
  earlierRuns: string[];
}

/** The format of report.json. Fields may be added; existing ones must keep their meaning. */
export interface Report extends RunUsage, RunInfo {
  version: 1;
  diffpool: string;
  /** When the run ended. Reports of release 1 lack it. */
  createdAt?: string;
  /** US dollars for all reviews of the pull request so far, or null when a part is unknown. */
  pullRequestCost?: number | null;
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
  const { record, files, lookups, usage } = result;
  const { entries, unposted, discarded } = result.findings;
  const current = [...entries, ...unposted].filter(({ tracked }) => tracked.state === 'open');
  const findings = [...current.map((entry) => reportTracked(entry, posted)), ...discarded.map(reportDiscarded)].sort(
    (a, b) => Number(b.open) - Number(a.open) || mostSevereFirst(a, b),
  );
  return {
    version: 1,
    diffpool: VERSION,
    createdAt: new Date().toISOString(),
    ...info,
    status: record.status,
    base: record.base,
    head: record.head,
    counts: countOpen(stateOf(result)),
    files,
    findings,
    closed: entries.flatMap(reportClosed),
    lookups,
    ...usage,
    pullRequestCost: info.pullRequest === undefined ? undefined : record.cost,
  };
}

export function reportTracked(entry: ReconciledFinding, posted: boolean): ReportedFinding {
  const { tracked, location, finding, check, url, isNew } = entry;
  return {
    id: tracked.placement === 'artifact' ? undefined : tracked.id,
    fingerprint: tracked.id,
    url,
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
    check: reportCheck(check) ?? storedCheck(tracked),
    dismissedBefore: tracked.lesson,
    open: isOpen(tracked),
    earlier: !isNew,
  };
}

function reportedPlacement({ tracked, isNew }: ReconciledFinding, posted: boolean): ReportedFinding['placement'] {
  if (tracked.placement === 'inline' || tracked.placement === 'artifact') return tracked.placement;
  return posted || !isNew ? 'summary' : 'artifact';
}

function reportCheck(check: Check | undefined): ReportedFinding['check'] {
  return check && { result: check.result, reason: check.reason };
}

function storedCheck({ unverified, unsure }: TrackedFinding): ReportedFinding['check'] {
  if (unverified) return { result: 'unverified', reason: 'its check could not run' };
  return unsure === undefined ? undefined : { result: 'unsure', reason: unsure };
}

function reportDiscarded(finding: Finding): ReportedFinding {
  const { path, startLine, line, side, severity, title, body, suggestion } = finding;
  return {
    path,
    startLine,
    line,
    side,
    severity,
    title,
    body,
    placement: 'discarded',
    code: shortenLines(finding.code),
    suggestion,
    check: reportCheck(finding.check),
    reason: finding.discardedFor,
    open: false,
    earlier: false,
  };
}

function reportClosed({ tracked, url }: ReconciledFinding): ClosedFinding[] {
  const { id, path, line, severity, title, state, fixedIn, dismissedBy, reason } = tracked;
  return state === 'open' ? [] : [{ id, url, path, line, severity, title, state, fixedIn, dismissedBy, reason }];
}

function shortenLines(code: readonly string[]): string[] {
  return code.map((line) => shorten(line, MAX_CODE_LINE_CHARS));
}
