// The transitions of a tracked finding between open, fixed and dismissed.
import { atLeast } from '../util/severity.js';
import type { Check } from './finding.js';
import { overlap } from './identity.js';
import type { FindingLocator } from './locator.js';
import type { FingerprintedFinding, ReconciledFinding, TrackedFinding } from './tracked-finding.js';

export interface ThreadStatus {
  readonly resolved: boolean;
  /** Who resolved it, if that was a person with write access. */
  readonly resolvedByWriter?: string;
  /** We have edited its comment to mark the finding as fixed. */
  readonly markedFixed: boolean;
}

/** A `/diffpool dismiss` comment by someone with write access. */
export interface Dismissal {
  readonly id: string;
  readonly by: string;
  readonly comment: number;
}

/** What this run learned about an earlier finding that it did not report again. */
export interface NotFoundInput {
  readonly head: string;
  readonly locator: Pick<FindingLocator, 'fingerprint'>;
  /** `check` is missing when the evidence has not changed. */
  readonly recheck?: { readonly evidence: string; readonly check?: Check };
  /** False when the file's review failed, so that a missing finding proves nothing. */
  readonly conclusive: boolean;
}

/** The first state of a finding: open, unless its id has been dismissed before. */
export function firstFound(id: string, current: FingerprintedFinding, dismissal?: Dismissal): ReconciledFinding {
  const { finding } = current;
  const opened: TrackedFinding = {
    id,
    ...positionOf(current),
    severity: finding.severity,
    title: finding.title,
    body: finding.body,
    byRule: finding.byRule,
    unverified: finding.check?.result === 'unverified' || undefined,
    state: 'open',
    placement: finding.inDiff ? 'pending' : 'summary',
  };
  const tracked: TrackedFinding = dismissal ? { ...dismiss(opened, dismissal), placement: 'summary' } : opened;
  return { tracked, finding, location: { ...finding, intact: true }, isNew: true };
}

/** Applies what people did: a dismiss command, or resolving or reopening the thread. */
export function applyDecision(tracked: TrackedFinding, thread?: ThreadStatus, dismissal?: Dismissal): TrackedFinding {
  if (tracked.state === 'fixed') return tracked;
  if (dismissal) return { ...dismiss(tracked, dismissal), threadClosed: thread?.resolved };
  if (tracked.state === 'open') {
    const dismissedBy = thread?.markedFixed ? undefined : thread?.resolvedByWriter;
    return dismissedBy ? { ...tracked, state: 'dismissed', dismissedBy, threadClosed: true } : tracked;
  }
  if (thread?.resolved) return { ...tracked, threadClosed: true };
  const reopened = thread && tracked.threadClosed;
  return reopened ? { ...tracked, state: 'open', dismissedBy: undefined, threadClosed: undefined } : tracked;
}

/** This run reported the finding again. A fixed one reopens, and a dismissed one stays dismissed. */
export function foundAgain(entry: ReconciledFinding, current: FingerprintedFinding): ReconciledFinding {
  const { tracked, location } = entry;
  const { finding } = current;
  // It stays on its own lines while they exist, in case the same title describes a second defect nearby.
  const stays = location?.intact && !overlap(location, finding);
  return {
    isNew: entry.isNew,
    finding: stays ? { ...finding, suggestion: undefined } : finding,
    location: stays ? location : { ...finding, intact: true },
    tracked: {
      ...tracked,
      ...(stays ? { path: location.path, line: location.line } : positionOf(current)),
      severity: atLeast(finding.severity, tracked.severity) ? finding.severity : tracked.severity,
      state: tracked.state === 'fixed' ? 'open' : tracked.state,
      unverified: tracked.unverified && finding.check?.result === 'unverified',
      fixedIn: undefined,
    },
  };
}

/** Models miss things, so a finding counts as fixed only if its lines changed or a recheck rejects it. */
export function notFound({ tracked, location }: ReconciledFinding, input: NotFoundInput): TrackedFinding {
  const { head, locator, recheck, conclusive } = input;
  const gone = (!location?.intact || tracked.byRule) && conclusive;
  const rejected = recheck?.check?.result === 'rejected';
  if (tracked.state === 'open' && (gone || rejected)) return { ...tracked, state: 'fixed', fixedIn: head };
  if (!location?.intact) return tracked;
  const evidence = recheck && recheck.check?.result !== 'unverified' ? recheck.evidence : tracked.evidence;
  return { ...tracked, path: location.path, line: location.line, print: locator.fingerprint(location), evidence };
}

function dismiss(tracked: TrackedFinding, { by, comment }: Dismissal): TrackedFinding {
  return { ...tracked, state: 'dismissed', dismissedBy: by, command: comment };
}

function positionOf({
  finding,
  fingerprint,
}: FingerprintedFinding): Pick<TrackedFinding, 'path' | 'side' | 'line' | 'print' | 'evidence'> {
  return {
    path: finding.path,
    side: finding.side,
    line: finding.line,
    print: fingerprint,
    evidence: finding.evidenceHash,
  };
}
