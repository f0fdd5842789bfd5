import type { Rules } from '../config/rules.js';
import { generatedPaths } from '../git/attributes.js';
import { type ChangeRecord, parseRawDiff, SUBMODULE } from '../git/raw-diff.js';
import type { CommitRange, Repository } from '../git/repository.js';
import { UserError } from '../util/errors.js';
import { LIMITS, megabytes } from '../util/limits.js';
import { count } from '../util/text.js';
import { type AddedSecret, maskHunks } from './added-secrets.js';
import { findBinaries, isLargeBinary } from './binaries.js';
import { createFilter, type Filter } from './filter.js';
import { type Hunk, readHunks } from './hunks.js';

export interface ChangedFile extends ChangeRecord {
  /** With credentials masked. Empty for a file that is left out. */
  readonly hunks: Hunk[];
  readonly addedSecrets: readonly AddedSecret[];
  /** For a deleted or renamed file: the names it defined that are still in use. They make it worth a review. */
  readonly danglingNames?: string[];
  /** Why the file's lines are not sent. `failed` counts against the review; `skipped` does not. */
  readonly leftOut?: { status: 'skipped' | 'failed'; reason: string };
}

export interface FileList {
  /** Every changed path, once. */
  files: ChangedFile[];
  filter: Filter;
}

const RAW_DIFF = 'diff-tree -r --raw -z -M -l3000 --ignore-submodules=none'.split(' ');

/** The files of the three-dot diff, without their hunks. */
export async function listChanges(range: CommitRange, rules: Pick<Rules, 'exclude' | 'include'>): Promise<FileList> {
  const records = parseRawDiff(await range.repository.git([...RAW_DIFF, range.mergeBase, range.head]));
  if (records.length > LIMITS.changedFiles) {
    const limit = count(LIMITS.changedFiles, 'file');
    throw new UserError(`The change has ${count(records.length, 'file')}, and the limit is ${limit}. Split it.`);
  }
  const paths = records.flatMap((record) => [record.path, record.previousPath ?? record.path]);
  const filter = createFilter(rules, await generatedPaths(range, paths));
  const files = records.map((record): ChangedFile => {
    // The whole file counts as new when its type changes, such as to a link, or when it moves out of a skipped place.
    const typeChanged = record.after && record.before?.mode.slice(0, 3) !== record.after.mode.slice(0, 3);
    const wasSkipped = record.previousPath !== undefined && filter(record.previousPath);
    const change = { ...record, before: typeChanged || wasSkipped ? undefined : record.before };
    const reason = filter(record.path) ?? nothingToRead(change);
    return { ...change, hunks: [], addedSecrets: [], leftOut: reason ? { status: 'skipped', reason } : undefined };
  });
  return { files, filter };
}

/** Returns the files with their hunks, or with the reason why they have none. */
export async function readContents(repository: Repository, files: readonly ChangedFile[]): Promise<ChangedFile[]> {
  const isPending = (file: ChangedFile): boolean => !file.leftOut;
  const ids = files.filter(isPending).flatMap((file) => [file.before?.id ?? [], file.after?.id ?? []].flat());
  const sizes = await repository.sizes(ids);
  const sized = files.map((file) => (isPending(file) ? checkSize(file, sizes) : file));

  const binaries = await findBinaries(repository, sized.filter(isPending), sizes);
  const classified = sized.map((file) => (binaries.has(file) ? skip(file, 'binary') : file));

  const readable = classified.filter(isPending);
  const pairs = readable.map((file) => ({ before: file.before?.id, after: file.after?.id }));
  const hunksByFile = await readHunks(repository, pairs);
  const read = new Map<ChangedFile, ChangedFile>();
  for (const [index, file] of readable.entries()) {
    const hunks = hunksByFile[index] ?? [];
    read.set(file, hunks.length ? { ...file, ...(await maskHunks(repository, file, hunks)) } : skip(file, 'empty'));
  }
  return classified.map((file) => read.get(file) ?? file);
}

function skip(file: ChangedFile, reason: string): ChangedFile {
  return { ...file, leftOut: { status: 'skipped', reason } };
}

function checkSize(file: ChangedFile, sizes: ReadonlyMap<string, number>): ChangedFile {
  const bytes = Math.max(sizes.get(file.before?.id ?? '') ?? 0, sizes.get(file.after?.id ?? '') ?? 0);
  if (isLargeBinary(file.path, bytes)) return skip(file, 'binary');
  if (bytes <= LIMITS.fileBytes) return file;
  const reason = `over the limit of ${megabytes(LIMITS.fileBytes)} a file; add it to exclude`;
  return { ...file, leftOut: { status: 'failed', reason } };
}

function nothingToRead({ before, after, previousPath }: ChangeRecord): string | undefined {
  if (!after) return 'deleted';
  if (after.mode === SUBMODULE) return 'submodule';
  if (before?.id !== after.id) return undefined;
  return previousPath === undefined ? 'only its mode changed' : 'renamed without changes';
}
