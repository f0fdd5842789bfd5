// Compares this run's findings with earlier ones, to tell which are new, still open, closed or back again.
import type { Rules } from '../config/rules.js';
import { applyDecisions } from '../findings/decisions.js';
import { type Finding, isPostable } from '../findings/finding.js';
import { asKnown, isSameDefect, newId } from '../findings/identity.js';
import type { FindingLocator } from '../findings/locator.js';
import type { PlacedFinding, Placement, ReconciledFinding, TrackedFinding } from '../findings/tracked-finding.js';
import { firstFound, foundAgain, type Recheck, rechecked } from '../findings/updates.js';
import type { ChangeSet } from '../review/change-set.js';
import { closeIfGone } from './closing.js';
import { type History, loadEarlierFindings } from './history.js';

export interface ReconcileInput {
  readonly head: string;
  readonly change: Pick<ChangeSet, 'files' | 'headFiles' | 'filter' | 'readSkipped'>;
  readonly rules: Pick<Rules, 'minSeverity' | 'dismissBy'>;
  readonly history: History;
  readonly found: readonly Finding[];
  /** By the earlier finding's id. */
  readonly rechecks: ReadonlyMap<string, Recheck>;
  /** Whether it means anything that this run found nothing in a file. */
  isConclusive(path: string): boolean;
  /** Whether this run's findings replace a file's earlier unposted ones. */
  isReadAgain(path: string): boolean;
}

export interface Reconciliation {
  /** The findings that are or were on the pull request. */
  readonly entries: readonly ReconciledFinding[];
  /** Those that go only to the artifact, from this run and earlier ones. */
  readonly unposted: readonly ReconciledFinding[];
  readonly discarded: readonly Finding[];
}

export async function reconcile(input: ReconcileInput): Promise<Reconciliation> {
  const { change, rules, history } = input;
  const found = input.found.filter(({ discardedFor }) => !discardedFor);
  const storedUnposted = history.state?.unposted ?? [];
  const earlier = await loadEarlierFindings(history, change, rules, [...found, ...storedUnposted]);
  const { locator } = earlier;

  const matched = [...earlier.entries];
  const unmatched: PlacedFinding[] = [];
  for (const finding of found) {
    const index = indexOfEarlier(earlier.entries, finding);
    const entry = matched[index];
    if (entry) matched[index] = foundAgain(entry, place(finding, locator), isPostable(finding, rules.minSeverity));
    else unmatched.push(place(finding, locator));
  }
  const updated = await Promise.all(matched.map((entry) => update(entry, input, locator)));

  const carried = storedUnposted
    .flatMap((tracked) => carry(tracked, input, locator) ?? [])
    .filter((entry) => !found.some((finding) => isSameDefect(asKnown(entry), finding)));
  const ids = new Set([...updated, ...carried].map(({ tracked }) => tracked.id));
  const fresh = unmatched.map((placed) => {
    const entry = firstFound(newId(placed, ids), placed, firstPlacement(placed.finding, rules));
    ids.add(entry.tracked.id);
    return entry;
  });

  const isUnposted = ({ tracked }: ReconciledFinding): boolean => tracked.placement === 'artifact';
  const toPost = fresh
    .filter((entry) => !isUnposted(entry))
    .map((entry) => ({ ...entry, tracked: applyDecisions(entry.tracked, history.decisions, rules.dismissBy) }));
  return {
    entries: [...updated, ...toPost],
    unposted: [...carried, ...fresh.filter(isUnposted)],
    discarded: input.found.filter(({ discardedFor }) => discardedFor),
  };
}

function indexOfEarlier(entries: readonly ReconciledFinding[], finding: Finding): number {
  const named = entries.findIndex(({ tracked }) => tracked.id === finding.repeats);
  return named >= 0 ? named : entries.findIndex((entry) => isSameDefect(asKnown(entry), finding));
}

function place(finding: Finding, locator: FindingLocator): PlacedFinding {
  const changedFile = locator.changedFile(finding.path) ? 'file' : undefined;
  return { finding, print: locator.fingerprint(finding), changed: finding.inDiff ? 'lines' : changedFile };
}

function firstPlacement(finding: Finding, { minSeverity }: ReconcileInput['rules']): Placement {
  if (!isPostable(finding, minSeverity)) return 'artifact';
  return finding.inDiff ? 'pending' : 'summary';
}

async function update(
  earlier: ReconciledFinding,
  input: ReconcileInput,
  locator: FindingLocator,
): Promise<ReconciledFinding> {
  const { head, history } = input;
  const isMissed = !earlier.finding && earlier.tracked.state === 'open';
  let entry = isMissed ? { ...earlier, tracked: await closeIfGone(earlier, { ...input, locator }) } : earlier;

  const recheck = input.rechecks.get(entry.tracked.id);
  if (recheck && !entry.check && entry.tracked.state !== 'obsolete') {
    entry = rechecked(entry, recheck, { head, isNewCommit: history.state?.head !== head });
  }
  // With `threadClosed` on an open finding, its thread is reopened.
  const isClaimed = earlier.tracked.stillOpen === 'fix-claimed' && entry.tracked.state === 'open';
  if (isClaimed && entry.tracked.stillOpen === 'moved')
    entry = { ...entry, tracked: { ...entry.tracked, threadClosed: true } };
  if (!entry.location?.intact) return entry;

  const tracked = relocated(entry, locator);
  if (isClaimed) return { ...entry, tracked: { ...tracked, stillOpen: 'not-fixed', threadClosed: true } };
  return { ...entry, tracked: tracked.stillOpen === 'moved' ? { ...tracked, stillOpen: undefined } : tracked };
}

function carry(tracked: TrackedFinding, input: ReconcileInput, locator: FindingLocator): ReconciledFinding | undefined {
  const location = locator.locate(tracked);
  if (!location?.intact || input.isReadAgain(location.path)) return undefined;
  if (tracked.changed && !locator.changedFile(location.path)) return undefined;
  const entry = { tracked, location, isNew: false };
  return { ...entry, tracked: relocated(entry, locator) };
}

function relocated({ tracked, location }: ReconciledFinding, locator: FindingLocator): TrackedFinding {
  if (!location) return tracked;
  return { ...tracked, path: location.path, line: location.line, print: locator.fingerprint(location) };
}
