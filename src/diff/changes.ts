import type { Rules } from '../config/rules.js';
import { generatedPaths } from '../git/attributes.js';
import { type ChangeRecord, SUBMODULE } from '../git/raw-diff.js';
import type { CommitRange } from '../git/repository.js';
import { UserError } from '../util/errors.js';
import { LIMITS } from '../util/limits.js';
import { count } from '../util/text.js';
import type { AddedSecret } from './added-secrets.js';
import { createFilter, type Filter } from './filter.js';
import type { Hunk } from './hunks.js';

export interface ChangedFile extends ChangeRecord {
  /** With credentials masked. Empty for a file that is left out. */
  readonly hunks: Hunk[];
  readonly addedSecrets: readonly AddedSecret[];
  /** GitHub treats such a file as binary, so it can take neither an inline comment nor a one-click fix. */
  readonly isUtf16?: boolean;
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

/** The files of the three-dot diff, without their hunks. */
export async function listChanges(range: CommitRange, rules: Pick<Rules, 'exclude' | 'include'>): Promise<FileList> {
  const records = await range.repository.changes(range.mergeBase, range.head);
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
    const reason = filter(record.path) ?? range.withheld?.get(record.path) ?? nothingToRead(change);
    return { ...change, hunks: [], addedSecrets: [], leftOut: reason ? { status: 'skipped', reason } : undefined };
  });
  return { files, filter };
}

function nothingToRead({ before, after, previousPath }: ChangeRecord): string | undefined {
  if (!after) return 'deleted';
  if (after.mode === SUBMODULE) return 'submodule';
  if (before?.id !== after.id) return undefined;
  return previousPath === undefined ? 'only its mode changed' : 'renamed without changes';
}
