import type { ChangedFile } from '../diff/changes.js';
import type { FileSlice } from '../diff/file-slice.js';
import type { DiffLine, Hunk } from '../diff/hunks.js';
import { cached, sum } from '../util/collections.js';

export interface FileFailure {
  readonly reason: string;
  /** Any file would have failed in the same way, as in an outage. */
  readonly general: boolean;
}

/** `share` is of the whole diff, from 0 to 1. */
export type ProgressListener = (share: number, files: number, totalFiles: number) => void;

/** Counts characters, since a long line may be reviewed in pieces. A blank line or a file without hunks counts as one. */
function weight(hunks: FileSlice['hunks']): number {
  return hunks.length ? sum(hunks, (hunk) => sum(hunk, ({ text }) => text.length || 1)) : 1;
}

/** Tracks which files are reviewed. That takes an answer for every line; the absence of a failure is not enough. */
export class Coverage {
  readonly failures = new Map<ChangedFile, FileFailure>();
  readonly #left: Map<ChangedFile, number>;
  readonly #covered = new Map<ChangedFile, Hunk[]>();
  readonly #total: number;
  readonly #done = { weight: 0, files: 0 };

  constructor(
    slices: readonly FileSlice[],
    private readonly onProgress: ProgressListener,
  ) {
    this.#left = new Map(slices.map(({ file, hunks }) => [file, weight(hunks)]));
    this.#total = sum(this.#left.values(), (left) => left);
  }

  get anyReviewed(): boolean {
    return this.#done.weight > 0;
  }

  cover(slices: readonly FileSlice[]): void {
    for (const { file, hunks } of slices) {
      const covered = weight(hunks);
      cached(this.#covered, file, () => []).push(...hunks);
      this.#left.set(file, (this.#left.get(file) ?? 0) - covered);
      this.#done.weight += covered;
      this.#done.files += Number(this.isReviewed(file));
    }
    this.onProgress(this.#done.weight / this.#total, this.#done.files, this.#left.size);
  }

  fail(slices: readonly FileSlice[], { reason, general }: FileFailure): void {
    for (const { file } of slices) if (!this.failures.has(file)) this.failures.set(file, { reason, general });
  }

  linesReviewed(file: ChangedFile): Set<DiffLine> {
    return new Set(this.#covered.get(file)?.flat());
  }

  isReviewed(file: ChangedFile): boolean {
    return this.#left.get(file) === 0;
  }
}
