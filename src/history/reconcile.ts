// Which findings are new, still open, fixed or back again.

import type { Finding } from '../findings/finding.js';
import { isPostable, overlap } from '../findings/identity.js';
import type { FindingLocator, Location } from '../findings/locator.js';
import type { Recheck } from '../review/review-change.js';
import { digest } from '../util/hash.js';
import { atLeast, type Severity } from '../util/severity.js';
import { similarity, squeeze } from '../util/text.js';
import { type Dismissal, dismissedByCommand } from './history.js';
import type { Fingerprint, TrackedFinding } from './stored-state.js';

export interface ReconciledFinding {
  tracked: TrackedFinding;
  /** Missing when its lines are gone. */
  place?: Location;
  /** Set when this run found it. */
  finding?: Finding;
  isNew: boolean;
}

export interface Reconciliation {
  entries: ReconciledFinding[];
  /** This run's findings that are not for the pull request. */
  unposted: Finding[];
}

export interface ReconcileInput {
  earlier: readonly TrackedFinding[];
  dismissals: readonly Dismissal[];
  findings: readonly Finding[];
  rechecks: ReadonlyMap<string, Recheck>;
  locator: FindingLocator;
  /** Whether a finding's absence from the file means anything. It does not after a failed review. */
  isConclusive(path: string): boolean;
  minSeverity: Severity;
  head: string;
}

interface Sighting {
  finding: Finding;
  print: Fingerprint;
}

const NEAR_LINES = 15;
const RELATED_TITLES = 0.3;

// Ways to know a finding again, surest first.
const MATCHES: ((entry: ReconciledFinding, sighting: Sighting) => boolean)[] = [
  ({ place }, { finding }) => place !== undefined && overlap(place, finding),
  // The same words about a line nearby, or about lines that have since been edited.
  ({ tracked, place, finding: taken }, { finding }) =>
    !taken &&
    (place ?? tracked).path === finding.path &&
    squeeze(tracked.title) === squeeze(finding.title) &&
    (place ? Math.abs(place.line - finding.line) <= NEAR_LINES : tracked.state !== 'fixed'),
  // Edited in place, and reworded too.
  ({ tracked, place, finding: taken }, { finding, print }) => {
    const neighbours = Number(print.above === tracked.print.above) + Number(print.below === tracked.print.below);
    const alike =
      (neighbours === 2 && tracked.state === 'open') ||
      (neighbours > 0 && similarity(tracked.title, finding.title) >= RELATED_TITLES);
    return !taken && !place && tracked.state !== 'fixed' && tracked.path === finding.path && alike;
  },
];

export function reconcile(seen: ReconcileInput): Reconciliation {
  const { locator, minSeverity } = seen;
  const entries = seen.earlier.map(
    (tracked): ReconciledFinding => ({ tracked, place: locator.locate(tracked), isNew: false }),
  );
  let sightings = seen.findings
    .filter((finding) => isPostable(finding, minSeverity))
    .map((finding) => ({ finding, print: locator.print(finding) }));
  for (const matches of MATCHES) {
    sightings = sightings.filter((sighting) => {
      // A rule's finding and the model's are about different things, even on one line.
      const entry = entries.find(
        (other) => Boolean(other.tracked.byRule) === Boolean(sighting.finding.byRule) && matches(other, sighting),
      );
      if (entry && !entry.finding) Object.assign(entry, foundAgain(entry, sighting));
      return !entry;
    });
  }
  for (const entry of entries) if (!entry.finding) entry.tracked = notFound(entry, seen);
  for (const sighting of sightings) entries.push(newEntry(sighting, entries, seen.dismissals));

  const isKnown = (finding: Finding): boolean =>
    !finding.discardedFor &&
    entries.some(
      ({ tracked, place, finding: found }) => !found && tracked.state !== 'fixed' && place && overlap(place, finding),
    );
  return {
    entries,
    unposted: seen.findings.filter((finding) => !isPostable(finding, minSeverity) && !isKnown(finding)),
  };
}

function observed({ finding, print }: Sighting): Pick<TrackedFinding, 'path' | 'side' | 'line' | 'print' | 'evidence'> {
  return { path: finding.path, side: finding.side, line: finding.line, print, evidence: finding.evidence };
}

function foundAgain({ tracked, place }: ReconciledFinding, sighting: Sighting): Partial<ReconciledFinding> {
  const { finding } = sighting;
  // While its own lines stand, it stays on them, in case the same words were about a second defect.
  const stays = place?.intact && !overlap(place, finding);
  const where = stays ? { path: place.path, line: place.line } : observed(sighting);
  const severity = atLeast(finding.severity, tracked.severity) ? finding.severity : tracked.severity;
  const state = tracked.state === 'fixed' ? 'open' : tracked.state;
  const unverified = tracked.unverified && finding.check?.result === 'unverified';
  return {
    finding: stays ? { ...finding, suggestion: undefined } : finding,
    place: stays ? place : { ...finding, intact: true },
    tracked: { ...tracked, ...where, severity, state, unverified, fixedIn: undefined },
  };
}

/** A model that merely misses a finding has fixed nothing: its lines must have changed, or a check must refute it. */
function notFound(
  { tracked, place }: ReconciledFinding,
  { rechecks, locator, isConclusive, head }: ReconcileInput,
): TrackedFinding {
  const recheck = rechecks.get(tracked.id);
  const gone = (!place?.intact || tracked.byRule) && isConclusive(place?.path ?? tracked.path);
  if (tracked.state === 'open' && (gone || recheck?.check?.result === 'rejected'))
    return { ...tracked, state: 'fixed', fixedIn: head };
  if (!place?.intact) return tracked;
  const evidence = recheck && recheck.check?.result !== 'unverified' ? recheck.evidence : tracked.evidence;
  return { ...tracked, path: place.path, line: place.line, print: locator.print(place), evidence };
}

function newEntry(
  sighting: Sighting,
  others: readonly ReconciledFinding[],
  dismissals: readonly Dismissal[],
): ReconciledFinding {
  const { finding, print } = sighting;
  const { severity, title, body, byRule } = finding;
  // The same code gets the same id in every run, so that a dismissal outlives a lost state.
  let id = digest([finding.path, finding.side, print.lines, print.above, byRule], 8, 'hex');
  while (others.some(({ tracked }) => tracked.id === id)) id = digest(id, 8, 'hex');
  const unverified = finding.check?.result === 'unverified' || undefined;
  const placement = finding.inDiff ? 'pending' : 'summary';
  const tracked: TrackedFinding = {
    id,
    ...observed(sighting),
    severity,
    title,
    body,
    byRule,
    unverified,
    state: 'open',
    placement,
  };
  const command = dismissals.findLast((dismissal) => dismissal.id === id);
  if (command) Object.assign(tracked, dismissedByCommand(command), { placement: 'summary' });
  return { tracked, finding, place: { ...finding, intact: true }, isNew: true };
}
