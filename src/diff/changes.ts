import type { Rules } from '../config/rules.js';
import { generatedPaths } from '../git/attributes.js';
import { type ChangeRecord, parseRawDiff, SUBMODULE } from '../git/raw-diff.js';
import type { CommitRange, Repository } from '../git/repository.js';
import { UserError } from '../util/errors.js';
import { LIMITS, megabytes } from '../util/limits.js';
import { count } from '../util/text.js';
import { type AddedSecret, maskHunks } from './added-secrets.js';
import { findBinaries, plainlyBinary } from './binaries.js';
import { createFilter, type Filter } from './filter.js';
import { type Hunk, readHunks } from './hunks.js';

export interface ChangedFile extends ChangeRecord {
  /** With credentials hidden. Empty for a file that is left out. */
  hunks: Hunk[];
  addedSecrets: AddedSecret[];
  /** For a deleted or renamed file: names that went with it and are still in use. It is reviewed for their sake. */
  danglingNames?: string[];
  /** Why the file's lines are not sent. `failed` counts against the review; `skipped` does not. */
  leftOut?: { status: 'skipped' | 'failed'; reason: string };
}

export interface FileList {
  /** Every changed path, once. */
  files: ChangedFile[];
  filter: Filter;
}

const RAW_DIFF = 'diff-tree -r --raw -z -M -l3000 --ignore-submodules=none'.split(' ');

/** The files of the three-dot diff, as yet without their hunks. */
export async function listChanges(range: CommitRange, rules: Pick<Rules, 'exclude' | 'include'>): Promise<FileList> {
  const records = parseRawDiff(await range.repository.git([...RAW_DIFF, range.mergeBase, range.head]));
  if (records.length > LIMITS.changedFiles) {
    const limit = count(LIMITS.changedFiles, 'file');
    throw new UserError(`The change has ${count(records.length, 'file')}, and the limit is ${limit}. Split it.`);
  }
  const paths = records.flatMap((record) => [record.path, record.previousPath ?? record.path]);
  const filter = createFilter(rules, await generatedPaths(range, paths));
  const files = records.map((record): ChangedFile => {
    // All of a file is new when it changes kind, such as to a link, or moves out of a place that is never reviewed.
    const otherKind = record.after && record.before?.mode.slice(0, 3) !== record.after.mode.slice(0, 3);
    const unseen = record.previousPath !== undefined && filter(record.previousPath);
    const change = { ...record, before: otherKind || unseen ? undefined : record.before };
    const reason = filter(record.path) ?? nothingToRead(change);
    return { ...change, hunks: [], addedSecrets: [], leftOut: reason ? { status: 'skipped', reason } : undefined };
  });
  return { files, filter };
}

/** Gives each listed file its hunks, or the reason why it has none. */
export async function readContents(repository: Repository, files: readonly ChangedFile[]): Promise<void> {
  const remaining = (): ChangedFile[] => files.filter((file) => !file.leftOut);
  const leaveOut = (
    status: 'skipped' | 'failed',
    reasonFor: (file: ChangedFile) => string | false | undefined,
  ): void => {
    for (const file of remaining()) {
      const reason = reasonFor(file);
      if (reason) file.leftOut = { status, reason };
    }
  };

  const sizes = await repository.sizes(
    remaining().flatMap((file) => [file.before?.id ?? [], file.after?.id ?? []].flat()),
  );
  const bytes = (file: ChangedFile): number =>
    Math.max(sizes.get(file.before?.id ?? '') ?? 0, sizes.get(file.after?.id ?? '') ?? 0);
  leaveOut('skipped', (file) => plainlyBinary(file.path, bytes(file)) && 'binary');
  leaveOut(
    'failed',
    (file) =>
      bytes(file) > LIMITS.fileBytes && `over the limit of ${megabytes(LIMITS.fileBytes)} a file; add it to exclude`,
  );
  const binaries = await findBinaries(repository, remaining(), sizes);
  leaveOut('skipped', (file) => binaries.has(file) && 'binary');

  const readable = remaining();
  const hunks = await readHunks(
    repository,
    readable.map((file) => ({ before: file.before?.id, after: file.after?.id })),
  );
  for (const [index, file] of readable.entries()) {
    file.hunks = hunks[index] ?? [];
    file.addedSecrets = await maskHunks(repository, file, file.hunks);
  }
  leaveOut('skipped', (file) => !file.hunks.length && 'empty');
}

function nothingToRead({ before, after, previousPath }: ChangeRecord): string | undefined {
  if (!after) return 'deleted';
  if (after.mode === SUBMODULE) return 'submodule';
  if (before?.id !== after.id) return undefined;
  return previousPath === undefined ? 'only its mode changed' : 'renamed without changes';
}
