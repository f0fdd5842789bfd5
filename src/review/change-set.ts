import type { Rules } from '../config/rules.js';
import { Codebase, loadSearched } from '../context/codebase.js';
import { findDanglingReferences, isRemoval } from '../context/dangling-references.js';
import { type ChangedFile, listChanges } from '../diff/changes.js';
import { readContents } from '../diff/contents.js';
import { HeadFiles } from '../diff/head-files.js';
import type { CommitRange } from '../git/repository.js';
import { readGuidelineFiles } from '../prompts/guideline-files.js';
import { Guidelines } from '../prompts/guidelines.js';
import type { Redactor } from '../util/redactor.js';

/** All that git can tell about a change, before any model is asked. */
export interface ChangeSet {
  /** Every changed path, once. */
  files: ChangedFile[];
  /** The files that pass the filter. */
  reviewable: ChangedFile[];
  headFiles: HeadFiles;
  guidelines: Guidelines;
  /** Indexed on first use, which a run with nothing new never makes. */
  codebase(): Codebase;
}

export async function loadChange(range: CommitRange, rules: Rules, redactor: Redactor): Promise<ChangeSet> {
  const { repository } = range;
  const [{ files: listed, filter }, tree] = await Promise.all([listChanges(range, rules), repository.tree(range.head)]);
  const headFiles = new HeadFiles(range, tree, filter);
  const paths = listed.map(({ path }) => path).filter((path) => !filter(path));
  const [searched, guides, files] = await Promise.all([
    loadSearched(headFiles, paths),
    readGuidelineFiles(range, paths),
    readContents(repository, listed, redactor),
  ]);
  let indexed: Codebase | undefined;
  const codebase = (): Codebase => {
    indexed ??= new Codebase(headFiles, searched);
    return indexed;
  };

  const removals = files.filter((file) => isRemoval(file) && !filter(file.path));
  const orphaned = removals.length ? await findDanglingReferences(repository, codebase(), removals) : [];
  for (const [file, danglingNames] of orphaned) Object.assign(file, { danglingNames, leftOut: undefined });
  const guidelines = new Guidelines(rules, guides);
  return { files, reviewable: files.filter((file) => !file.leftOut), headFiles, guidelines, codebase };
}
