import type { Rules } from '../config/rules.js';
import { Codebase } from '../context/codebase.js';
import { findDanglingNames, isRemoval } from '../context/dangling-references.js';
import { SearchIndex } from '../context/search-index.js';
import { type ChangedFile, listChanges } from '../diff/changes.js';
import { readContents } from '../diff/contents.js';
import { CredentialScanner } from '../diff/credentials.js';
import type { Filter } from '../diff/filter.js';
import { HeadFiles } from '../diff/head-files.js';
import type { CommitRange, Repository } from '../git/repository.js';
import { readGuidelineFiles } from '../prompts/guideline-files.js';
import { Guidelines } from '../prompts/guidelines.js';
import { batches, sortBy } from '../util/collections.js';
import type { Redactor } from '../util/redactor.js';

// How much of the skipped files is searched for a finding's lines, smallest file first.
const SKIPPED_BYTES = 4 * 1024 * 1024;

/** All that git can tell about a change, before any model is asked. */
export interface ChangeSet {
  /** Every changed path, once. */
  readonly files: readonly ChangedFile[];
  /** The files that are not left out. */
  readonly reviewable: readonly ChangedFile[];
  readonly filter: Filter;
  /** The lines of the skipped files, unmasked. They are only for comparing hashes, and must not be shown. */
  readSkipped(): Promise<ReadonlyMap<string, readonly string[]>>;
  readonly headFiles: HeadFiles;
  readonly codebase: Codebase;
  readonly guidelines: Guidelines;
}

/** Starts the git commands that need no rules. `loadChange` reports it if one fails. */
export function prefetchChange({ repository, baseTip, mergeBase, head }: CommitRange): void {
  void Promise.allSettled([repository.changes(mergeBase, head), repository.tree(baseTip), repository.tree(head)]);
}

export async function loadChange(range: CommitRange, rules: Rules, redactor: Redactor): Promise<ChangeSet> {
  const { repository } = range;
  const [{ files: listed, filter }, headTree, baseTree] = await Promise.all([
    listChanges(range, rules),
    repository.tree(range.head),
    repository.tree(range.baseTip),
  ]);
  const scanner = new CredentialScanner(redactor);
  const headFiles = new HeadFiles(repository, headTree, filter, scanner);
  const baseFiles = new HeadFiles(repository, baseTree, filter, scanner);
  const paths = listed.map(({ path }) => path).filter((path) => !filter(path));
  const [guidelineFiles, contents] = await Promise.all([
    readGuidelineFiles(baseFiles, paths),
    readContents(repository, listed, scanner),
  ]);
  const index = new SearchIndex(headFiles, paths);

  // A deleted or renamed file has no lines to review, unless it took away something that is still in use.
  const removals = listed.filter((file) => isRemoval(file) && !filter(file.path));
  const [read, dangling] = await Promise.all([
    contents.diff(),
    findDanglingNames(repository, new Codebase(headFiles, index, listed), removals),
  ]);
  const files = read.map((file) => {
    const danglingNames = dangling.get(file.path);
    return danglingNames ? { ...file, danglingNames, leftOut: undefined } : file;
  });
  let skipped: Promise<Map<string, string[]>> | undefined;
  return {
    files,
    filter,
    readSkipped: () => (skipped ??= readSkipped(repository, files)),
    reviewable: files.filter((file) => !file.leftOut),
    headFiles,
    codebase: new Codebase(headFiles, index, files),
    guidelines: new Guidelines(rules, guidelineFiles),
  };
}

async function readSkipped(repository: Repository, files: readonly ChangedFile[]): Promise<Map<string, string[]>> {
  const skipped = files.flatMap(({ path, before, after, leftOut }) =>
    leftOut && after && after.id !== before?.id ? { path, id: after.id } : [],
  );
  const sizes = await repository.availableSizes(skipped.map(({ id }) => id));
  const sizeOf = ({ id }: { id: string }): number => sizes.get(id) ?? Number.POSITIVE_INFINITY;
  const readable = sortBy(skipped, sizeOf).filter((file) => sizeOf(file) <= SKIPPED_BYTES);
  const [smallest = []] = batches(readable, sizeOf, SKIPPED_BYTES);
  const contents = await repository.blobs(smallest.map(({ id }) => id));
  return new Map(skipped.map(({ path, id }) => [path, String(contents.get(id) ?? '').split('\n')]));
}
