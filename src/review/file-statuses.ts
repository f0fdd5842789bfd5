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

/** Gives every changed file its status. `known` holds those that an earlier run reviewed. */
export function fileStatuses(
  changed: readonly ChangedFile[],
  coverage: Coverage,
  known: ReadonlySet<ChangedFile>,
): FileStatuses {
  const files = changed.map((file): FileReport => {
    const { path, leftOut } = file;
    if (leftOut) return { path, ...leftOut };
    if (coverage.isReviewed(file)) return { path, status: 'reviewed' };
    if (known.has(file)) return { path, status: 'unchanged' };
    return {
      path,
      status: 'failed',
      reason: coverage.failures.get(file)?.reason ?? 'some of its lines were not reviewed',
    };
  });
  const has = (status: FileReport['status']): boolean => files.some((file) => file.status === status);
  // What earlier runs reviewed does not soften an outage, but one file that always fails is no outage.
  const outage = [...coverage.failures.values()].some(({ general }) => general);
  const anyReviewed = coverage.anyReviewed || (has('unchanged') && !outage);
  const whenWhole = has('reviewed') || has('unchanged') ? 'complete' : 'skipped';
  const status = has('failed') ? (anyReviewed ? 'partial' : 'unavailable') : whenWhole;

  const failed = new Set(
    changed.flatMap((file, index) => (files[index]?.status === 'failed' ? [file.path, file.previousPath] : [])),
  );
  const present = new Set(changed.map(({ path }) => path));
  // Code that left its file may have gone to one that failed.
  const isConclusive = (path: string): boolean =>
    status !== 'unavailable' && !failed.has(path) && (present.has(path) || !failed.size);
  return { status, files, isConclusive };
}
