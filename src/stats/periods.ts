export type PeriodUnit = 'day' | 'week' | 'month';

const DAY_MS = 86_400_000;
// The most bars that a chart shows before it changes to a longer period.
const MAX_PERIODS = 62;

export function chooseUnit(first: number, last: number): PeriodUnit {
  const days = (last - first) / DAY_MS;
  if (days <= MAX_PERIODS) return 'day';
  return days <= 7 * MAX_PERIODS ? 'week' : 'month';
}

/** The first day of the period that holds `time`, in UTC, such as 2027-01-04. A week starts on Monday. */
export function periodOf(time: number, unit: PeriodUnit): string {
  const date = new Date(time);
  if (unit === 'week') date.setUTCDate(date.getUTCDate() - ((date.getUTCDay() + 6) % 7));
  if (unit === 'month') date.setUTCDate(1);
  return date.toISOString().slice(0, 10);
}

/** Every period from the first time to the last, also those without runs. */
export function periodsBetween(first: number, last: number, unit: PeriodUnit): string[] {
  const periods: string[] = [];
  const date = new Date(periodOf(first, unit));
  while (date.getTime() <= last) {
    periods.push(periodOf(date.getTime(), unit));
    if (unit === 'month') date.setUTCMonth(date.getUTCMonth() + 1);
    else date.setUTCDate(date.getUTCDate() + (unit === 'week' ? 7 : 1));
  }
  return periods;
}
