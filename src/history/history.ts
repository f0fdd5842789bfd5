import type { Rules } from '../config/rules.js';
import { applyDecisions, applyThread, type Decision, type ThreadStatus } from '../findings/decisions.js';
import { type FindingLocator, loadLocator } from '../findings/locator.js';
import type { Placement, ReconciledFinding, TrackedFinding } from '../findings/tracked-finding.js';
import type { ChangeSet } from '../review/change-set.js';
import type { StoredState } from './stored-state.js';

/** A review thread that holds one of our findings. */
export interface Thread extends ThreadStatus {
  readonly url: string;
}

/** What earlier runs left on the pull request, and what people did with it. */
export interface History {
  /** Missing when there is none, or when it cannot be trusted. */
  readonly state?: StoredState;
  readonly threads: readonly Thread[];
  /** Oldest first. */
  readonly decisions: readonly Decision[];
}

export const NO_HISTORY: History = { threads: [], decisions: [] };

export interface EarlierFindings {
  readonly entries: readonly ReconciledFinding[];
  readonly locator: FindingLocator;
}

/** The posted findings. One that the state lacks is restored from its thread. */
export function postedFindings({ state, threads }: Pick<History, 'state' | 'threads'>): TrackedFinding[] {
  const inThreads = new Map(threads.map(({ finding }) => [finding.id, finding]));
  const byId = new Map([...inThreads.values(), ...(state?.findings ?? [])].map((finding) => [finding.id, finding]));
  return [...byId.values()].map((finding) => {
    const inThread = inThreads.get(finding.id);
    const body = finding.body || (inThread?.body ?? '');
    return { ...finding, placement: inThread ? 'inline' : withoutThread(finding.placement), body };
  });
}

/** The posted findings at their current places, with people's decisions applied. The locator covers `others` too. */
export async function loadEarlierFindings(
  history: History,
  change: Pick<ChangeSet, 'files' | 'headFiles'>,
  { dismissBy }: Pick<Rules, 'dismissBy'>,
  others: readonly { path: string }[] = [],
): Promise<EarlierFindings> {
  const posted = postedFindings(history);
  const locator = await loadLocator(change.files, change.headFiles, [...posted, ...others]);
  const threads = new Map(history.threads.map((thread) => [thread.finding.id, thread]));
  const entries = posted.map((stored) => {
    const tracked = applyDecisions(stored, history.decisions, dismissBy);
    const location = locator.locate(tracked);
    const editedLines = location ? undefined : locator.locateEdited(tracked);
    const thread = threads.get(tracked.id);
    const entry = { tracked, location, editedLines, url: thread?.url, isNew: false };
    return thread ? applyThread(entry, thread, dismissBy) : entry;
  });
  return { entries, locator };
}

/** Deleting a thread does not close its finding, which moves to the summary. */
function withoutThread(placement: Placement): Placement {
  return placement === 'inline' ? 'summary' : placement;
}
