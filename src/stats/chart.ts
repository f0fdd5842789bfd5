import { html } from '../report/escape.js';
import { sum } from '../util/collections.js';
import type { NamedTotals } from './summarize.js';
import type { Totals } from './totals.js';

export interface Chart {
  title: string;
  format(value: number): string;
  /** Stacked from the bottom up. `tone` is a class of the page's style that sets the colour. */
  series: { label: string; tone: string; value(totals: Totals): number }[];
}

const WIDTH = 440;
const HEIGHT = 160;
const PLOT = { left: 52, top: 10, width: 384, height: 128 };
const MAX_BAR_WIDTH = 40;

/** A stacked bar chart with a bar for each period. Each bar's tooltip holds its figure. */
export function chartHtml({ title, format, series }: Chart, periods: readonly NamedTotals[]): string {
  const highest = periods.reduce(
    (most, period) =>
      Math.max(
        most,
        sum(series, ({ value }) => value(period)),
      ),
    0,
  );
  const yOf = (value: number): number => PLOT.top + PLOT.height * (1 - value / (highest || 1));
  const step = PLOT.width / periods.length;
  const width = Math.min(MAX_BAR_WIDTH, step * 0.8);

  const bars = periods.flatMap((period, index) => {
    const x = PLOT.left + step * (index + 0.5) - width / 2;
    let top = 0;
    return series.flatMap(({ label, tone, value }) => {
      const amount = value(period);
      if (!amount) return [];
      top += amount;
      const box = `x="${x.toFixed(1)}" y="${yOf(top).toFixed(1)}" width="${width.toFixed(1)}" height="${(yOf(0) - yOf(amount)).toFixed(1)}"`;
      return `<rect class="${tone}" ${box}><title>${html(`${period.name}, ${label}: ${format(amount)}`)}</title></rect>`;
    });
  });
  const grid = [...new Set([0, highest])].map((value) => {
    const y = yOf(value).toFixed(1);
    return `<line x1="${PLOT.left}" x2="${WIDTH}" y1="${y}" y2="${y}"/><text x="${PLOT.left - 6}" y="${y}" dy="4" text-anchor="end">${html(format(value))}</text>`;
  });
  const legend = series.map(({ label, tone }) => `<span class="${tone}">${label}</span>`).join('');
  return `<figure><h3>${title}</h3><div class="legend muted">${legend}</div>
<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}">${grid.join('')}${bars.join('')}${dateLabels(periods)}</svg></figure>`;
}

function dateLabels(periods: readonly NamedTotals[]): string {
  const label = (x: number, anchor: string, period?: NamedTotals): string =>
    `<text x="${x}" y="${HEIGHT - 6}" text-anchor="${anchor}">${period?.name}</text>`;
  if (periods.length === 1) return label(PLOT.left + PLOT.width / 2, 'middle', periods[0]);
  return label(PLOT.left, 'start', periods[0]) + label(PLOT.left + PLOT.width, 'end', periods.at(-1));
}
