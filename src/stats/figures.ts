// Short forms of figures, for tables and chart axes.
import { dollars, grouped } from '../util/text.js';
import type { Totals } from './totals.js';

const MAGNITUDES = [
  { size: 1e9, suffix: 'B' },
  { size: 1e6, suffix: 'M' },
  { size: 1e3, suffix: 'k' },
];

export function compact(amount: number): string {
  const magnitude = amount < 10_000 ? undefined : MAGNITUDES.find(({ size }) => amount >= size);
  return magnitude ? `${Number((amount / magnitude.size).toFixed(1))}${magnitude.suffix}` : grouped(Math.round(amount));
}

export function duration(seconds: number): string {
  if (seconds >= 2 * 3600) return `${Number((seconds / 3600).toFixed(1))} h`;
  if (seconds >= 120) return `${Math.round(seconds / 60)} min`;
  return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
}

export function percent(share: number | null): string {
  return share === null ? '-' : `${Math.round(share * 100)}%`;
}

/** A "+" marks a sum that lacks the cost of some runs. */
export function costOf({ cost, unpricedRuns }: Totals): string {
  if (cost === null) return 'unknown';
  return `${dollars(cost)}${unpricedRuns ? '+' : ''}`;
}

export function allCoolingShare({ allCoolingSeconds, seconds }: Totals): number | null {
  return seconds ? allCoolingSeconds / seconds : null;
}
