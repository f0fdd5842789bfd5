import type { Rules } from '../config/rules.js';
import type { StoredState } from './stored-state.js';

export interface GateInput {
  readonly rules: Pick<Rules, 'failOn' | 'failOnIsSet' | 'minSeverity'>;
  readonly failOnIncomplete: boolean;
  /** False for a command or a manual run. */
  readonly isPullRequestEvent: boolean;
  readonly state?: StoredState;
  /** Asked only when no `fail-on` is set or stored. */
  wasBlocked(): Promise<boolean>;
}

/** A command or a manual run without its own `fail-on` uses the stored one, so that it cannot turn the status green. */
export async function chooseGate(input: GateInput): Promise<Pick<StoredState, 'gate' | 'failOn'>> {
  const { rules, failOnIncomplete, isPullRequestEvent, state } = input;
  if (isPullRequestEvent) return { gate: { failOn: rules.failOn, failOnIncomplete }, failOn: rules.failOn };
  const failOn = rules.failOnIsSet ? rules.failOn : await inheritedFailOn(input);
  return { gate: { failOn, failOnIncomplete }, failOn: state?.failOn };
}

async function inheritedFailOn({ rules, state, wasBlocked }: GateInput): Promise<Rules['failOn']> {
  if (state?.failOn) return state.failOn;
  if (state && state.gate.failOn !== 'none') return state.gate.failOn;
  // The state was lost, or release 1 wrote it. If findings failed this commit, any posted one may be the reason.
  return (await wasBlocked()) ? rules.minSeverity : 'none';
}
