import type { ChangedFile } from '../diff/changes.js';
import type { Coverage } from './coverage.js';

export type RunStatus = 'complete' | 'partial' | 'unavailable' | 'skipped';

export interface FileReport {
  path: string;
  status: 'reviewed' | 'unchanged' | 'skipped' | 'failed';
  reason?: string;
}

export interface FileStatuses {
  status: RunStatus;
  files: FileReport[];
  /** Whether it means anything that this run found nothing in a file. */
  isConclusive(path: string): boolean;
}

export interface EarlierWork {
  /** The files that an earlier run reviewed. */
  readonly known: ReadonlySet<ChangedFile>;
  /** Set when this run asked no model. The other files then fail or are skipped, for this reason. */
  readonly notRun?: { readonly reason: string; readonly fails: boolean };
}

/** Gives every changed file its status. */
export function fileStatuses(
  changed: readonly ChangedFile[],
  coverage: Coverage,
  { known, notRun }: EarlierWork,
): FileStatuses {
  const files = changed.map((file): FileReport => {
    const { path, leftOut } = file;
    if (leftOut?.status === 'skipped') return { path, ...leftOut };
    if (coverage.isReviewed(file)) return { path, status: 'reviewed' };
    if (known.has(file)) return { path, status: 'unchanged' };
    if (notRun) return { path, status: notRun.fails ? 'failed' : 'skipped', reason: notRun.reason };
    const reason = leftOut?.reason ?? coverage.failures.get(file)?.reason ?? 'some of its lines were not reviewed';
    return { path, status: 'failed', reason };
  });
  const has = (status: FileReport['status']): boolean => files.some((file) => file.status === status);
  // What earlier runs reviewed does not soften an outage, but one file that always fails is no outage.
  const outage = [...coverage.failures.values()].some(({ general }) => general);
  const anyReviewed = coverage.anyReviewed || (has('unchanged') && !outage);
  const whenWhole = has('reviewed') || has('unchanged') ? 'complete' : 'skipped';
  const status = has('failed') ? (anyReviewed ? 'partial' : 'unavailable') : whenWhole;

  const isUnread = (file: ChangedFile): boolean =>
    file.leftOut?.status !== 'skipped' && !coverage.isReviewed(file) && !known.has(file);
  const failed = new Set(changed.filter(isUnread).flatMap((file) => [file.path, file.previousPath]));
  const present = new Set(changed.map(({ path }) => path));
  // Code that left its file may have gone to one that failed.
  const isConclusive = (path: string): boolean =>
    status !== 'unavailable' && !failed.has(path) && (present.has(path) || !failed.size);
  return { status, files, isConclusive };
}
