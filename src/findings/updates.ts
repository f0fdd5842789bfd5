// What a run's review and checks do to a tracked finding.
import { atLeast } from '../util/severity.js';
import { alsoAt, mentionsFile } from './duplicates.js';
import type { Check } from './finding.js';
import { overlap } from './identity.js';
import { isClosedByPerson, transition } from './states.js';
import type { PlacedFinding, Placement, ReconciledFinding, TrackedFinding } from './tracked-finding.js';

/** A later look at an earlier finding. It has no `check` when the evidence is the same. */
export interface Recheck {
  readonly evidenceHash: string;
  readonly check?: Check;
}

export function firstFound(id: string, placed: PlacedFinding, placement: Placement): ReconciledFinding {
  const { finding } = placed;
  const { severity, title, body, byRule, check, lesson } = finding;
  const tracked: TrackedFinding = {
    id,
    ...positionOf(placed),
    severity,
    title,
    body,
    byRule,
    unverified: check?.result === 'unverified' || undefined,
    unsure: check?.result === 'unsure' ? check.reason : undefined,
    lesson,
    state: 'open',
    placement,
  };
  return { tracked, finding, check, location: { ...finding, intact: true }, isNew: true };
}

/** This run reported the same defect. Only a finding that could be posted by itself reopens a closed one. */
export function foundAgain(entry: ReconciledFinding, placed: PlacedFinding, postable: boolean): ReconciledFinding {
  const { finding } = placed;
  const { check } = finding;
  const tracked: TrackedFinding = {
    ...(postable ? reopened(entry.tracked) : entry.tracked),
    severity: postable && atLeast(finding.severity, entry.tracked.severity) ? finding.severity : entry.tracked.severity,
  };
  // It stays on its own lines while they exist, and names the other place.
  if (entry.location?.intact && !overlap(entry.location, finding)) {
    const body = mentionsFile(tracked.body, finding.path) ? tracked.body : `${tracked.body}\n\n${alsoAt(finding)}`;
    return { ...entry, tracked: { ...tracked, body }, finding: entry.finding ?? { ...finding, suggestion: undefined } };
  }
  const isChecked = check !== undefined && check.result !== 'unverified';
  const { cites, evidenceHash } = isChecked ? positionOf(placed) : tracked;
  return {
    ...entry,
    tracked: {
      ...tracked,
      ...positionOf(placed),
      cites,
      evidenceHash,
      unverified: isChecked ? undefined : tracked.unverified,
    },
    finding,
    check,
    location: { ...finding, intact: true },
  };
}

/** A rejection means "fixed" only if a push is known to have changed the code. Otherwise it withdraws the finding. */
export function rechecked(
  entry: ReconciledFinding,
  { check, evidenceHash }: Recheck,
  { head, isNewCommit }: { head: string; isNewCommit: boolean },
): ReconciledFinding {
  const { tracked } = entry;
  if (!check) return entry;
  const differs = tracked.evidenceHash !== undefined && tracked.evidenceHash !== evidenceHash;
  const hasChanged = differs && (isNewCommit || tracked.checkOverdue);
  if (check.result === 'unverified')
    return { ...entry, tracked: { ...tracked, checkOverdue: hasChanged || undefined } };
  const checked: TrackedFinding = { ...tracked, evidenceHash, unverified: undefined, checkOverdue: undefined };
  if (check.result === 'rejected') {
    const closed = hasChanged
      ? transition(checked, 'gone', { fixedIn: head })
      : transition(checked, 'withdraw', { reason: check.reason });
    return { ...entry, check, tracked: closed };
  }
  // The first check decides severity, however late it comes.
  const severity = (tracked.unverified && check.severity) || tracked.severity;
  return { ...entry, check, tracked: { ...(check.result === 'confirmed' ? reopened(checked) : checked), severity } };
}

function reopened(tracked: TrackedFinding): TrackedFinding {
  return isClosedByPerson(tracked) ? tracked : transition(transition(tracked, 'found'), 'reopen');
}

type Position = Pick<TrackedFinding, 'path' | 'side' | 'line' | 'print' | 'changed' | 'cites' | 'evidenceHash'>;

function positionOf({ finding, print, changed }: PlacedFinding): Position {
  const { path, side, line, evidence = [], evidenceHash } = finding;
  return { path, side, line, print, changed, cites: evidence.length ? [...evidence] : undefined, evidenceHash };
}
