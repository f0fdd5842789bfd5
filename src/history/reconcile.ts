// Compares this run's findings with earlier ones, to tell which are new, still open, fixed or back again.
import type { Rules } from '../config/rules.js';
import { type Finding, isPostable } from '../findings/finding.js';
import { isAlreadyTracked, MATCH_RULES, newId, sameSource } from '../findings/identity.js';
import { loadLocator } from '../findings/locator.js';
import { firstFound, foundAgain, notFound } from '../findings/states.js';
import type { FingerprintedFinding, ReconciledFinding } from '../findings/tracked-finding.js';
import type { ChangeSet } from '../review/change-set.js';
import type { FileStatuses } from '../review/file-statuses.js';
import type { ReviewResult } from '../review/review-change.js';
import { earlierFindings, type History } from './history.js';

export interface ReconcileInput {
  readonly head: string;
  readonly change: Pick<ChangeSet, 'files' | 'headFiles'>;
  readonly rules: Pick<Rules, 'minSeverity'>;
  /** The history as read before the review. Its state is used if `latest` has none. */
  readonly before: History;
  readonly latest: History;
  readonly found: readonly Finding[];
  readonly review: Pick<ReviewResult, 'rechecks'>;
  readonly statuses: Pick<FileStatuses, 'isConclusive'>;
}

export interface Reconciliation {
  readonly entries: readonly ReconciledFinding[];
  /** This run's findings that do not go on the pull request. */
  readonly unposted: readonly Finding[];
}

export async function reconcile(input: ReconcileInput): Promise<Reconciliation> {
  const { head, change, rules, before, latest, found, review, statuses } = input;
  const earlier = earlierFindings({ ...latest, state: latest.state ?? before.state });
  const locator = await loadLocator(change.files, change.headFiles, [...earlier, ...found]);

  const { matched, unmatched } = matchFindings(
    earlier.map((tracked) => ({ tracked, location: locator.locate(tracked), isNew: false })),
    found
      .filter((finding) => isPostable(finding, rules.minSeverity))
      .map((finding) => ({ finding, fingerprint: locator.fingerprint(finding) })),
  );
  const entries = matched.map((entry) => {
    if (entry.finding) return entry;
    const recheck = review.rechecks.get(entry.tracked.id);
    const conclusive = statuses.isConclusive((entry.location ?? entry.tracked).path);
    return { ...entry, tracked: notFound(entry, { head, locator, recheck, conclusive }) };
  });
  for (const current of unmatched) {
    const id = newId(current, entries);
    const dismissal = latest.dismissals.findLast((other) => other.id === id);
    entries.push(firstFound(id, current, dismissal));
  }

  const unposted = found.filter(
    (finding) => !isPostable(finding, rules.minSeverity) && !isAlreadyTracked(finding, entries),
  );
  return { entries, unposted };
}

/** `matched` has every earlier finding, updated if it was found again. `unmatched` has the new findings. */
function matchFindings(
  earlier: readonly ReconciledFinding[],
  found: readonly FingerprintedFinding[],
): { matched: ReconciledFinding[]; unmatched: readonly FingerprintedFinding[] } {
  const matched = [...earlier];
  let unmatched = found;
  for (const matches of MATCH_RULES) {
    const remaining: FingerprintedFinding[] = [];
    for (const current of unmatched) {
      const index = matched.findIndex((entry) => sameSource(entry, current) && matches(entry, current));
      const entry = matched[index];
      if (!entry) remaining.push(current);
      else if (!entry.finding) matched[index] = foundAgain(entry, current);
    }
    unmatched = remaining;
  }
  return { matched, unmatched };
}
