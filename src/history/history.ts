import { applyDecision, type Dismissal, type ThreadStatus } from '../findings/states.js';
import type { Placement, TrackedFinding } from '../findings/tracked-finding.js';
import type { StoredState } from './stored-state.js';

/** A review thread that we started. */
export interface Thread extends ThreadStatus {
  /** The finding as it was posted. */
  readonly finding: TrackedFinding;
}

/** What earlier runs left on the pull request, and what people did with it. */
export interface History {
  /** Missing when there is none, or when it cannot be trusted. */
  readonly state?: StoredState;
  readonly threads: readonly Thread[];
  readonly dismissals: readonly Dismissal[];
}

export const NO_HISTORY: History = { threads: [], dismissals: [] };

/** The earlier findings, with people's decisions applied. One that the state lacks is restored from its thread. */
export function earlierFindings({ state, threads, dismissals }: History): TrackedFinding[] {
  const threadsById = new Map(threads.map((thread) => [thread.finding.id, thread]));
  const restored = threads.map(
    ({ finding, markedFixed }): TrackedFinding => ({ ...finding, state: markedFixed ? 'fixed' : 'open' }),
  );
  const findingsById = new Map([...restored, ...(state?.findings ?? [])].map((finding) => [finding.id, finding]));
  return [...findingsById.values()].map((finding) => {
    const thread = threadsById.get(finding.id);
    const dismissal = dismissals.findLast(({ id, comment }) => id === finding.id && comment > (finding.command ?? 0));
    const body = finding.body || (thread?.finding.body ?? '');
    return applyDecision({ ...finding, placement: currentPlacement(finding, thread), body }, thread, dismissal);
  });
}

/** Deleting a thread does not close its finding, which moves to the summary. */
function currentPlacement({ placement }: TrackedFinding, thread: Thread | undefined): Placement {
  if (thread) return 'inline';
  return placement === 'inline' ? 'summary' : placement;
}
