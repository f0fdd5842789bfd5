import { groupBy, quantile, sum } from '../util/collections.js';
import { FINDING_STATES, type FindingState, type ListedFinding, type Run } from './run.js';

export interface Totals {
  runs: number;
  incompleteRuns: number;
  /** From the start of a review to the end of its last request. */
  seconds: number;
  /** Of the runs that sent a request. */
  medianSeconds: number;
  inputTokens: number;
  outputTokens: number;
  /** US dollars of the runs whose cost is known, or null if tokens were spent and none is. */
  cost: number | null;
  unpricedRuns: number;
  rateLimits: number;
  /** Added up over the keys. */
  coolingSeconds: number;
  /** Time in which no key could send. */
  allCoolingSeconds: number;
  findings: Record<FindingState | 'posted' | 'unposted', number>;
  /** Fixed findings as a share of the posted ones, from 0 to 1, or null if none was posted. */
  fixedShare: number | null;
}

export function addUp(runs: readonly Run[], findings: readonly ListedFinding[]): Totals {
  const spending = runs.map(({ usage }) => usage).filter((usage) => usage.inputTokens + usage.outputTokens > 0);
  const unpricedRuns = spending.filter(({ cost }) => typeof cost !== 'number').length;
  const nothingIsPriced = unpricedRuns > 0 && unpricedRuns === spending.length;
  const durations = runs.map(({ seconds }) => seconds).filter((seconds) => seconds > 0);
  const counts = countFindings(findings);
  return {
    runs: runs.length,
    incompleteRuns: runs.filter((run) => run.isIncomplete).length,
    seconds: round(sum(durations, Number), 3),
    medianSeconds: quantile(durations, 0.5),
    inputTokens: sum(spending, (usage) => usage.inputTokens),
    outputTokens: sum(spending, (usage) => usage.outputTokens),
    cost: nothingIsPriced
      ? null
      : round(
          sum(spending, ({ cost }) => cost ?? 0),
          8,
        ),
    unpricedRuns,
    rateLimits: sum(runs, (run) => run.rateLimits),
    coolingSeconds: round(
      sum(runs, (run) => run.coolingSeconds),
      3,
    ),
    allCoolingSeconds: round(
      sum(runs, (run) => run.allCoolingSeconds),
      3,
    ),
    findings: counts,
    fixedShare: counts.posted ? counts.fixed / counts.posted : null,
  };
}

function countFindings(findings: readonly ListedFinding[]): Totals['findings'] {
  const byState = groupBy(findings, ({ state }) => state);
  const unposted = byState.get('unposted')?.length ?? 0;
  const states = Object.fromEntries(FINDING_STATES.map((state) => [state, byState.get(state)?.length ?? 0]));
  return { posted: findings.length - unposted, ...(states as Record<FindingState, number>), unposted };
}

/** Removes the noise that adding up fractions leaves. */
function round(value: number, digits: number): number {
  return Number(value.toFixed(digits));
}
