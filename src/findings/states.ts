// The states of a finding, and the only ways from one to another. docs/findings.md describes them.
import type { FindingState, TrackedFinding } from './tracked-finding.js';

const TRANSITIONS = {
  /** A review or a check finds the defect. */
  found: { fixed: 'open', obsolete: 'open' },
  /** The code changed, and a successful review or check no longer finds the defect. */
  gone: { open: 'fixed' },
  /** The code left the pull request, or the base branch's rules now exclude it. */
  left: { open: 'obsolete' },
  /** A second dismissal replaces the reason of the first. */
  dismiss: { open: 'dismissed', dismissed: 'dismissed' },
  /** The reviewer accepts a reply, or a late check rejects the finding. */
  withdraw: { open: 'withdrawn' },
  /** Someone reopens the thread, or a check confirms what an earlier check rejected. */
  reopen: { dismissed: 'open', withdrawn: 'open' },
} satisfies Record<string, Partial<Record<FindingState, FindingState>>>;

export type FindingEvent = keyof typeof TRANSITIONS;

type StateDetails = Pick<TrackedFinding, 'fixedIn' | 'dismissedBy' | 'dismissalUrl' | 'reason' | 'stillOpen'>;

const NO_DETAILS: StateDetails = {
  fixedIn: undefined,
  dismissedBy: undefined,
  dismissalUrl: undefined,
  reason: undefined,
  stillOpen: undefined,
};

/** An event that the table does not list for the finding's state leaves it as it is. */
export function transition(tracked: TrackedFinding, event: FindingEvent, details: StateDetails = {}): TrackedFinding {
  const next: Partial<Record<FindingState, FindingState>> = TRANSITIONS[event];
  const state = next[tracked.state];
  return state ? { ...tracked, ...NO_DETAILS, ...details, state } : tracked;
}

/** Such a finding stays closed when it is found again. */
export function isClosedByPerson({ state, dismissedBy }: TrackedFinding): boolean {
  return state === 'dismissed' || (state === 'withdrawn' && dismissedBy !== undefined);
}

/** Whether it counts in the outputs and for `fail-on`. */
export function isOpen({ state, placement, unsure, lesson }: TrackedFinding): boolean {
  const heldBack = placement === 'artifact' && (unsure !== undefined || lesson !== undefined);
  return state === 'open' && !heldBack;
}
