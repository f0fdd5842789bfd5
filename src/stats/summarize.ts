import { groupBy, sortBy } from '../util/collections.js';
import { oneLine, shorten } from '../util/text.js';
import { chooseUnit, type PeriodUnit, periodOf, periodsBetween } from './periods.js';
import type { RunsOnDisk, UnreadableFile } from './read-runs.js';
import type { ListedFinding, Run } from './run.js';
import { addUp, type Totals } from './totals.js';

export type NamedTotals = { name: string } & Totals;

/** The format of `diffpool stats --format json`. */
export interface Stats {
  version: 1;
  from: string;
  to: string;
  total: Totals;
  byRepository: NamedTotals[];
  byModel: NamedTotals[];
  period: PeriodUnit;
  /** Named by their first day. */
  byPeriod: NamedTotals[];
  /** The most common first. */
  dismissalReasons: { reason: string; count: number }[];
  dismissedWithoutReason: number;
  copies: number;
  unreadable: UnreadableFile[];
}

/** A finding in its latest state. It belongs to the run that first listed it. */
type CountedFinding = ListedFinding & { readonly run: Run };

const NO_MODEL = '(no model used)';
const MAX_REASONS = 10;
const MAX_REASON_CHARS = 200;

/** There must be at least one run. */
export function summarize({ runs, unreadable, copies }: RunsOnDisk): Stats {
  const findings = latestStates(runs);
  const times = sortBy(runs, (run) => run.time).map((run) => run.time);
  const first = times[0] ?? 0;
  const last = times.at(-1) ?? 0;
  const period = chooseUnit(first, last);
  const periodOfRun = (run: Run): string => periodOf(run.time, period);
  const dismissed = findings.filter(({ state }) => state === 'dismissed');
  const reasons = dismissed.map(({ reason }) => oneLine(reason ?? '')).filter(Boolean);
  return {
    version: 1,
    from: new Date(first).toISOString(),
    to: new Date(last).toISOString(),
    total: addUp(runs, findings),
    byRepository: busiestFirst(addUpBy((run) => run.repository, runs, findings)),
    byModel: busiestFirst(addUpBy((run) => run.models[0]?.name ?? NO_MODEL, runs.flatMap(splitByModel), findings)),
    period,
    byPeriod: addUpBy(periodOfRun, runs, findings, periodsBetween(first, last, period)),
    dismissalReasons: commonest(reasons),
    dismissedWithoutReason: dismissed.length - reasons.length,
    copies,
    unreadable,
  };
}

function latestStates(runs: readonly Run[]): CountedFinding[] {
  const latest = new Map<string, CountedFinding>();
  // Where the order is unknown, the report with fewer open findings is taken to be the later one.
  const mostOpenFirst = sortBy(runs, (run) => -run.findings.filter(({ state }) => state === 'open').length);
  for (const run of sortBy(mostOpenFirst, ({ sequence }) => sequence)) {
    for (const finding of run.findings) {
      const earlier = latest.get(finding.key);
      // A run that posts nothing says nothing about a finding that another run posted.
      if (earlier && finding.state === 'unposted') continue;
      const keptReason = finding.state === earlier?.state ? earlier.reason : undefined;
      latest.set(finding.key, { ...finding, reason: finding.reason ?? keptReason, run: earlier?.run ?? run });
    }
  }
  return [...latest.values()];
}

/** A run counts for each model that it used, with that model's tokens and cost. */
function splitByModel(run: Run): Run[] {
  return run.models.length ? run.models.map((model) => ({ ...run, usage: model.usage, models: [model] })) : [run];
}

function addUpBy(
  nameOf: (run: Run) => string,
  runs: readonly Run[],
  findings: readonly CountedFinding[],
  names?: readonly string[],
): NamedTotals[] {
  const runsByName = groupBy(runs, nameOf);
  const findingsByName = groupBy(findings, ({ run }) => nameOf(run));
  return (names ?? [...runsByName.keys()].sort()).map((name) => ({
    name,
    ...addUp(runsByName.get(name) ?? [], findingsByName.get(name) ?? []),
  }));
}

function busiestFirst(groups: NamedTotals[]): NamedTotals[] {
  return sortBy(groups, ({ runs }) => -runs);
}

/** Reasons that differ only in letter case or in closing punctuation count as one. */
function commonest(reasons: readonly string[]): Stats['dismissalReasons'] {
  const shortened = reasons.map((reason) => shorten(reason, MAX_REASON_CHARS));
  const groups = groupBy(shortened, (reason) => reason.toLowerCase().replace(/[\s.!。]+$/, ''));
  const counted = [...groups.values()].map((same) => ({ reason: same[0] ?? '', count: same.length }));
  return sortBy(counted, ({ count }) => -count).slice(0, MAX_REASONS);
}
