import { createHash } from 'node:crypto';
import { html } from '../report/escape.js';
import { STYLE as REPORT_STYLE } from '../report/page-assets.js';
import { displayPath, dollars, oneLine } from '../util/text.js';
import { type Chart, chartHtml } from './chart.js';
import { allCoolingShare, compact, costOf, duration, percent } from './figures.js';
import { FINDING_STATES } from './run.js';
import { type Section, type StatsTable, sections, statsHeadline } from './sections.js';
import type { Stats } from './summarize.js';

const STYLE = `${REPORT_STYLE}
.red { --tone: var(--high); } .amber { --tone: var(--medium); } .blue { --tone: var(--low); }
.green { --tone: var(--good); } .grey { --tone: var(--muted); } .violet { --tone: #a371f7; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: .75rem; margin-top: 1.25rem; }
.tiles div { padding: .75rem 1rem; background: var(--card); border-radius: 6px; } .tiles b { display: block; font-size: 1.4rem; }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); gap: 1rem 2rem; }
figure { margin: 0; } figure svg { background: none; } figure .legend { font-size: 13px; gap: 0 .75rem; }
line { stroke: var(--line); } text { fill: var(--muted); font-size: 11px; }
.table { overflow-x: auto; margin-bottom: 1rem; } td:first-child { min-width: 10rem; }
td + td, th + th { width: 6.5rem; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
`;

const STATE_TONES = { open: 'amber', fixed: 'green', dismissed: 'red', withdrawn: 'violet', obsolete: 'grey' };

const CHARTS: Chart[] = [
  {
    title: 'Runs',
    format: compact,
    series: [
      { label: 'complete or skipped', tone: 'green', value: (totals) => totals.runs - totals.incompleteRuns },
      { label: 'incomplete', tone: 'red', value: (totals) => totals.incompleteRuns },
    ],
  },
  {
    title: 'Findings, by when they were first seen',
    format: compact,
    series: FINDING_STATES.map((state) => ({
      label: state,
      tone: STATE_TONES[state],
      value: ({ findings }) => findings[state],
    })),
  },
  {
    title: 'Tokens',
    format: compact,
    series: [
      { label: 'input', tone: 'blue', value: (totals) => totals.inputTokens },
      { label: 'output', tone: 'violet', value: (totals) => totals.outputTokens },
    ],
  },
  {
    title: 'Cost',
    format: dollars,
    series: [{ label: 'where it is known', tone: 'blue', value: ({ cost }) => cost ?? 0 }],
  },
  {
    title: 'Review time',
    format: duration,
    series: [{ label: 'median', tone: 'blue', value: (totals) => totals.medianSeconds }],
  },
  {
    title: 'Waiting for keys',
    format: percent,
    series: [
      {
        label: 'share of the time with all keys cooling',
        tone: 'amber',
        value: (totals) => allCoolingShare(totals) ?? 0,
      },
    ],
  },
];

/** A self-contained page without a script. Its content security policy allows only its own style. */
export function statsPage(stats: Stats): string {
  const styleHash = createHash('sha256').update(STYLE).digest('base64');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${styleHash}'">
<title>diffpool statistics</title>
<style>${STYLE}</style>
<h1>diffpool: ${statsHeadline(stats)}</h1>
${tiles(stats)}
${unreadableHtml(stats)}
<h2>By ${stats.period}</h2>
<div class="charts">${CHARTS.map((chart) => chartHtml(chart, stats.byPeriod)).join('\n')}</div>
${sections(stats).map(sectionHtml).join('\n')}
</html>
`;
}

function tiles({ total }: Stats): string {
  const figures = {
    cost: costOf(total),
    'posted findings': compact(total.findings.posted),
    'of them fixed': percent(total.fixedShare),
    'incomplete runs': percent(total.incompleteRuns / total.runs),
    'median review': duration(total.medianSeconds),
  };
  const items = Object.entries(figures).map(
    ([label, figure]) => `<div><b>${figure}</b><span class="muted">${label}</span></div>`,
  );
  return `<div class="tiles">${items.join('')}</div>`;
}

function unreadableHtml({ unreadable }: Stats): string {
  if (!unreadable.length) return '';
  const items = unreadable.map(
    ({ path, reason }) => `<li><code>${html(displayPath(path))}</code>: ${html(oneLine(reason))}`,
  );
  return `<p><details class="warning"><summary>Files that could not be read: ${unreadable.length}</summary><ul>${items.join('')}</ul></details>`;
}

function sectionHtml({ title, tables, notes }: Section): string {
  return `<h2>${title}</h2>${tables.map(tableHtml).join('\n')}<p class="muted">${html(notes.join(' '))}</p>`;
}

function tableHtml({ header, rows }: StatsTable): string {
  const row = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${html(oneLine(cell))}`).join('')}`;
  const body = rows.map(({ name, figures }) => row('td', [name, ...figures]));
  return `<div class="table"><table>${row('th', header)}\n${body.join('\n')}</table></div>`;
}
