import type { StoredState, TrackedFinding } from './stored-state.js';

/** One of our own review threads. */
export interface Thread {
  /** The finding as it was posted. */
  finding: TrackedFinding;
  resolved: boolean;
  /** Who resolved it, if that was a person with write access. */
  resolvedByWriter?: string;
  /** Its comment has been edited to say that it is fixed. */
  saysFixed: boolean;
}

/** A `/diffpool dismiss` comment from someone with write access. */
export interface Dismissal {
  id: string;
  by: string;
  comment: number;
}

/** What the pull request holds of earlier runs. */
export interface History {
  /** Missing when there is none that can be trusted. */
  state?: StoredState;
  threads: Thread[];
  dismissals: Dismissal[];
}

export const NO_HISTORY: History = { threads: [], dismissals: [] };

/** The earlier findings, with what people have done to them since. A thread that the state lacks is taken in. */
export function earlierFindings({ state, threads, dismissals }: History): TrackedFinding[] {
  const threadOf = new Map(threads.map((thread) => [thread.finding.id, thread]));
  const rebuilt = threads.map(
    ({ finding, saysFixed }): TrackedFinding => ({ ...finding, state: saysFixed ? 'fixed' : 'open' }),
  );
  const known = new Map([...rebuilt, ...(state?.findings ?? [])].map((finding) => [finding.id, finding]));
  return [...known.values()].map((finding) => {
    const thread = threadOf.get(finding.id);
    const command = dismissals.findLast(({ id, comment }) => id === finding.id && comment > (finding.command ?? 0));
    // A finding whose thread was deleted is still open, so it moves to the summary.
    const placement = thread ? 'inline' : finding.placement === 'inline' ? 'summary' : finding.placement;
    return {
      ...finding,
      placement,
      body: finding.body || (thread?.finding.body ?? ''),
      ...decision(finding, thread, command),
    };
  });
}

function decision(
  finding: TrackedFinding,
  thread: Thread | undefined,
  command: Dismissal | undefined,
): Partial<TrackedFinding> {
  if (finding.state === 'fixed') return {};
  if (command) return { ...dismissedByCommand(command), threadClosed: thread?.resolved };
  if (finding.state === 'open') {
    const by = thread?.saysFixed ? undefined : thread?.resolvedByWriter;
    return by ? { state: 'dismissed', dismissedBy: by, threadClosed: true } : {};
  }
  if (thread?.resolved) return { threadClosed: true };
  return thread && finding.threadClosed ? { state: 'open', dismissedBy: undefined, threadClosed: undefined } : {};
}

export function dismissedByCommand({ by, comment }: Dismissal): Partial<TrackedFinding> {
  return { state: 'dismissed', dismissedBy: by, command: comment };
}
