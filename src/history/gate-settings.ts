import type { Rules } from '../config/rules.js';
import type { StoredState } from './stored-state.js';

export interface GateInput {
  readonly rules: Pick<Rules, 'failOn' | 'failOnIsSet'>;
  readonly failOnIncomplete: boolean;
  /** False for a command or a manual run. */
  readonly isPullRequestEvent: boolean;
  readonly state?: StoredState;
}

/** A command or a manual run without its own `fail-on` uses the stored one, so that it cannot turn the status green. */
export function chooseGate(input: GateInput): Pick<StoredState, 'gate' | 'failOn'> {
  const { rules, failOnIncomplete, isPullRequestEvent, state } = input;
  if (isPullRequestEvent) return { gate: { failOn: rules.failOn, failOnIncomplete }, failOn: rules.failOn };
  const inherited = rules.failOnIsSet ? undefined : (state?.failOn ?? state?.gate.failOn);
  return { gate: { failOn: inherited ?? rules.failOn, failOnIncomplete }, failOn: state?.failOn };
}
