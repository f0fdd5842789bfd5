// What people decide about a finding: by a command, by a reply, or by resolving or reopening its thread.
import type { DismissBy } from '../config/schema.js';
import { isClosedByPerson, transition } from './states.js';
import type { ReconciledFinding, TrackedFinding } from './tracked-finding.js';

export interface Person {
  readonly login: string;
  /** `maintain` includes admins, and `read` everyone who cannot push. */
  readonly access: 'read' | 'write' | 'maintain';
  /** Whether they opened the pull request. */
  readonly isAuthor: boolean;
}

/** A dismiss command, or a reply that the reviewer accepted. */
export interface Decision {
  readonly event: 'dismiss' | 'withdraw';
  readonly id: string;
  readonly by: Person;
  readonly reason?: string;
  readonly comment: { readonly id: number; readonly inThread: boolean; readonly url?: string };
}

export interface ThreadStatus {
  /** The finding with the lines that it was posted on, in the state that its comment shows. */
  readonly finding: TrackedFinding;
  readonly resolved: boolean;
  /** Missing when a bot resolved it. */
  readonly resolvedBy?: Person;
}

export function mayDismiss({ access, isAuthor }: Person, rule: DismissBy): boolean {
  if (rule === 'maintain') return access === 'maintain';
  return access !== 'read' && !(rule === 'non-author' && isAuthor);
}

/** Each comment applies once, so that it does not close a finding again that was reopened later. */
export function applyDecisions(
  finding: TrackedFinding,
  decisions: readonly Decision[],
  rule: DismissBy,
): TrackedFinding {
  let tracked = finding;
  for (const { event, id, by, reason, comment } of decisions) {
    const field = comment.inThread ? 'threadCommand' : 'command';
    if (id !== tracked.id || comment.id <= (tracked[field] ?? 0) || !mayDismiss(by, rule)) continue;
    const details = { dismissedBy: by.login, dismissalUrl: comment.url, reason: reason ?? tracked.reason };
    tracked = { ...transition(tracked, event, details), [field]: comment.id, threadClosed: undefined };
  }
  return tracked;
}

/** Resolving a thread dismisses its finding if the lines are as they were posted. Otherwise it claims a fix. */
export function applyThread(entry: ReconciledFinding, thread: ThreadStatus, rule: DismissBy): ReconciledFinding {
  const { tracked } = entry;
  if (!thread.resolved) return { ...entry, tracked: withThreadOpen(tracked) };
  // We mark a comment before we resolve its thread, which with a person's token looks like their dismissal.
  const closedByUs = thread.finding.state !== 'open' && !isClosedByPerson(thread.finding);
  const { resolvedBy } = thread;
  if (tracked.state !== 'open' || tracked.threadClosed || closedByUs) {
    return { ...entry, tracked: { ...tracked, threadClosed: true } };
  }
  if (!resolvedBy) return entry;
  if (tracked.stillOpen === 'fix-claimed' || !isAsPosted(entry, thread)) {
    return { ...entry, tracked: { ...tracked, stillOpen: 'fix-claimed' } };
  }
  if (!mayDismiss(resolvedBy, rule)) return { ...entry, tracked: { ...tracked, stillOpen: 'not-allowed' } };
  const dismissed = transition(tracked, 'dismiss', { dismissedBy: resolvedBy.login });
  return { ...entry, tracked: { ...dismissed, threadClosed: true } };
}

function withThreadOpen(tracked: TrackedFinding): TrackedFinding {
  const current = tracked.threadClosed ? transition(tracked, 'reopen') : tracked;
  if (current.state !== 'open') return current;
  const isAboutResolving = current.stillOpen === 'not-allowed' || current.stillOpen === 'fix-claimed';
  return { ...current, threadClosed: undefined, stillOpen: isAboutResolving ? undefined : current.stillOpen };
}

function isAsPosted({ tracked: { print }, location }: ReconciledFinding, { finding: posted }: ThreadStatus): boolean {
  const samePrint = print.lines.join() === posted.print.lines.join() && print.replacement === posted.print.replacement;
  return samePrint && Boolean(location?.intact);
}
