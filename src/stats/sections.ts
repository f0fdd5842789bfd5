// The tables and sentences that the text and the HTML page share.
import { count, grouped } from '../util/text.js';
import { allCoolingShare, compact, costOf, duration, percent } from './figures.js';
import type { NamedTotals, Stats } from './summarize.js';
import type { Totals } from './totals.js';

export interface StatsTable {
  header: string[];
  rows: { name: string; figures: string[] }[];
}

export interface Section {
  title: string;
  tables: StatsTable[];
  notes: string[];
}

type Columns = Record<string, (totals: Totals) => string>;

const RUN_COLUMNS: Columns = {
  Runs: (totals) => grouped(totals.runs),
  Incomplete: (totals) => grouped(totals.incompleteRuns),
  Time: (totals) => duration(totals.seconds),
  Input: (totals) => compact(totals.inputTokens),
  Output: (totals) => compact(totals.outputTokens),
  Cost: costOf,
};

const FINDING_COLUMNS: Columns = {
  Open: ({ findings }) => grouped(findings.open),
  Fixed: ({ findings }) => grouped(findings.fixed),
  Dismissed: ({ findings }) => grouped(findings.dismissed),
  Withdrawn: ({ findings }) => grouped(findings.withdrawn),
  Obsolete: ({ findings }) => grouped(findings.obsolete),
  'Fixed %': (totals) => percent(totals.fixedShare),
};

const KEY_COLUMNS: Columns = {
  '429s': (totals) => grouped(totals.rateLimits),
  Cooling: (totals) => duration(totals.coolingSeconds),
  'All cooling': (totals) => duration(totals.allCoolingSeconds),
  'Of the time': (totals) => percent(allCoolingShare(totals)),
};

// Above this share of the review time without a usable key, more quota is worth suggesting.
const NOTABLE_COOLING_SHARE = 0.1;

export function statsHeadline({ total, from, to }: Stats): string {
  return `${count(total.runs, 'run')} from ${from.slice(0, 10)} to ${to.slice(0, 10)}`;
}

export function sections(stats: Stats): Section[] {
  const { total, byRepository, byModel } = stats;
  const repositories = byRepository.length > 1 ? [...byRepository, { name: 'Total', ...total }] : byRepository;
  const tables = (columns: Columns): StatsTable[] => [
    table('Repository', repositories, columns),
    table('Model', byModel, columns),
  ];
  return [
    { title: 'Runs, tokens and cost', tables: tables(RUN_COLUMNS), notes: runNotes(stats) },
    { title: 'Posted findings', tables: tables(FINDING_COLUMNS), notes: findingNotes(total) },
    ...(total.findings.dismissed ? [reasonsSection(stats)] : []),
    { title: 'Keys', tables: tables(KEY_COLUMNS), notes: keyNotes(total) },
  ];
}

function table(heading: string, groups: readonly NamedTotals[], columns: Columns): StatsTable {
  return {
    header: [heading, ...Object.keys(columns)],
    rows: groups.map((group) => ({ name: group.name, figures: Object.values(columns).map((show) => show(group)) })),
  };
}

function runNotes({ total, copies }: Stats): string[] {
  const notes = [`The median review took ${duration(total.medianSeconds)}.`];
  if (total.unpricedRuns) notes.push(`The cost of ${count(total.unpricedRuns, 'run')} is unknown, and is left out.`);
  if (copies) notes.push(`Left out as copies of another: ${count(copies, 'report')}.`);
  return notes;
}

function findingNotes({ findings, fixedShare }: Totals): string[] {
  const fixed = `Fixed: ${grouped(findings.fixed)} of ${count(findings.posted, 'posted finding')} (${percent(fixedShare)}).`;
  const notes = [findings.posted ? fixed : 'No finding was posted.'];
  if (findings.unposted) notes.push(`Only in reports, and not posted: ${count(findings.unposted, 'finding')}.`);
  return notes;
}

function reasonsSection({ dismissalReasons, dismissedWithoutReason }: Stats): Section {
  const rows = dismissalReasons.map(({ reason, count: times }) => ({ name: reason, figures: [grouped(times)] }));
  return {
    title: 'Why findings were dismissed',
    tables: rows.length ? [{ header: ['Reason', 'Findings'], rows }] : [],
    notes: dismissedWithoutReason ? [`No reason was given for ${count(dismissedWithoutReason, 'finding')}.`] : [],
  };
}

function keyNotes(total: Totals): string[] {
  const notes = ['"Cooling" adds up over the keys. During "All cooling", no key could send.'];
  if ((allCoolingShare(total) ?? 0) >= NOTABLE_COOLING_SHARE)
    notes.push('Reviews often wait for a key. A higher rate limit, or a key with its own quota, would speed them up.');
  return notes;
}
