import type { Rules } from '../settings/rules.js';
import { UserError } from '../support/errors.js';
import { LIMITS, megabytes } from '../support/limits.js';
import { count } from '../support/text.js';
import { generatedPaths } from './attributes.js';
import { findBinaries, plainlyBinary } from './binaries.js';
import { createFilter, type Filter } from './filter.js';
import { type Hunk, readHunks } from './hunks.js';
import { type Leak, scrubHunks } from './leaks.js';
import { type ChangeRecord, parseRecords, SUBMODULE } from './records.js';
import type { Range } from './repository.js';

export interface ChangedFile extends ChangeRecord {
  /** With credentials hidden. Empty for a file that is left out. */
  hunks: Hunk[];
  leaks: Leak[];
  /** For a deleted or renamed file: names that went with it and are still in use. It is reviewed for their sake. */
  orphans?: string[];
  /** Why the file's lines are not sent. `failed` counts against the review; `skipped` does not. */
  leftOut?: { status: 'skipped' | 'failed'; reason: string };
}

export interface Changes {
  /** Every changed path, once. */
  files: ChangedFile[];
  filter: Filter;
}

/** Takes the three-dot diff, and decides for each file whether it is reviewed. */
export async function readChanges(range: Range, rules: Pick<Rules, 'exclude' | 'include'>): Promise<Changes> {
  const { repository } = range;
  const records = parseRecords(
    await repository.git([
      'diff-tree',
      '-r',
      '--raw',
      '-z',
      '-M',
      '-l3000',
      '--ignore-submodules=none',
      range.mergeBase,
      range.head,
    ]),
  );
  if (records.length > LIMITS.changedFiles) {
    throw new UserError(
      `The change has ${count(records.length, 'file')}, and the limit is ${count(LIMITS.changedFiles, 'file')}. Split it.`,
    );
  }
  const paths = records.flatMap((record) => [record.path, record.previousPath ?? record.path]);
  const filter = createFilter(rules, await generatedPaths(range, paths));
  const files = records.map((record): ChangedFile => {
    // All of a file is new when it changes kind, such as to a link, or moves out of a place that is never reviewed.
    const otherKind = record.after && record.before?.mode.slice(0, 3) !== record.after.mode.slice(0, 3);
    const unseen = record.previousPath !== undefined && filter(record.previousPath);
    return { ...record, before: otherKind || unseen ? undefined : record.before, hunks: [], leaks: [] };
  });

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

  leaveOut('skipped', (file) => filter(file.path) ?? nothingToRead(file));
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
    file.leaks = await scrubHunks(repository, file, file.hunks);
  }
  leaveOut('skipped', (file) => !file.hunks.length && 'empty');
  return { files, filter };
}

function nothingToRead({ before, after, previousPath }: ChangeRecord): string | undefined {
  if (!after) return 'deleted';
  if (after.mode === SUBMODULE) return 'submodule';
  if (before?.id !== after.id) return undefined;
  return previousPath === undefined ? 'only its mode changed' : 'renamed without changes';
}
