// Decides what it means that a run did not report an open finding again.
import { posix } from 'node:path';
import type { ChangedFile } from '../diff/changes.js';
import { FindingLocator } from '../findings/locator.js';
import { transition } from '../findings/states.js';
import type { ReconciledFinding, TrackedFinding } from '../findings/tracked-finding.js';
import type { ChangeSet } from '../review/change-set.js';

export interface ClosingInput {
  readonly head: string;
  readonly change: Pick<ChangeSet, 'files' | 'filter' | 'readSkipped'>;
  readonly locator: FindingLocator;
  /** Whether it means anything that this run found nothing in a file. */
  isConclusive(path: string): boolean;
}

const LEFT_THE_CHANGE = { reason: 'its code is no longer part of this pull request' };

/** Models miss things, so a finding whose lines are still there stays open until a check rejects it. */
export async function closeIfGone(entry: ReconciledFinding, input: ClosingInput): Promise<TrackedFinding> {
  const { tracked, location } = entry;
  const { head, change, locator } = input;
  const { path } = location ?? tracked;
  const excludedFor = change.filter(tracked.path);
  if (excludedFor) return transition(tracked, 'left', { reason: `its file is now skipped (${excludedFor})` });
  if (!input.isConclusive(path)) return tracked;
  if (!location && (await isInSkippedFile(tracked, input))) return { ...tracked, stillOpen: 'moved' };

  const file = locator.changedFile(path);
  if (!change.files.length || (tracked.changed && !file?.after && !file?.danglingNames) || hasLanded(entry, locator)) {
    return transition(tracked, 'left', LEFT_THE_CHANGE);
  }
  if (location?.intact && !tracked.byRule) return tracked;
  // Without a hash, it is checked again if its lines come back.
  return { ...transition(tracked, 'gone', { fixedIn: head }), evidenceHash: undefined };
}

/** Its lines are as they were, but the diff no longer has them. */
function hasLanded({ tracked, location }: ReconciledFinding, locator: FindingLocator): boolean {
  if (tracked.changed !== 'lines') return false;
  const file = locator.changedFile((location ?? tracked).path);
  if (tracked.side === 'LEFT') return !location && !locator.holds(file?.path ?? tracked.path, tracked.print);
  if (!location || !file?.hunks.length) return false;
  const { startLine, line } = location;
  return !file.hunks.flat().some(({ sign, number }) => sign !== '-' && number >= startLine && number <= line);
}

/** A pull request cannot close a finding by moving its code to where it is not reviewed. */
async function isInSkippedFile(tracked: TrackedFinding, { change, locator }: ClosingInput): Promise<boolean> {
  const own = locator.changedFile(tracked.path);
  const isSkipped = (file: ChangedFile): boolean => file.leftOut !== undefined && file.after?.id !== file.before?.id;
  if (own?.after && (isSkipped(own) || change.filter(own.path))) return true;

  const skipped = await change.readSkipped();
  const hasItsName = (path: string): boolean => !own?.after && posix.basename(path) === posix.basename(tracked.path);
  const inSkipped = new FindingLocator([], skipped);
  return [...skipped.keys()].some(
    (path) => hasItsName(path) || (tracked.side === 'RIGHT' && inSkipped.holds(path, tracked.print)),
  );
}
