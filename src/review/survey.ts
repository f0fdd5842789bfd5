import { Codebase, loadSearched } from '../context/codebase.js';
import { findOrphans, isRemoval } from '../context/orphans.js';
import { readGuides } from '../diff/base-rules.js';
import { type ChangedFile, listChanges, readContents } from '../diff/changes.js';
import type { Range } from '../diff/repository.js';
import { Sources } from '../diff/sources.js';
import type { Rules } from '../settings/rules.js';
import { HouseRules } from './house-rules.js';

/** All that git can tell about a change, before any model is asked. */
export interface Survey {
  /** Every changed path, once. */
  files: ChangedFile[];
  /** The files that pass the filter. */
  reviewable: ChangedFile[];
  sources: Sources;
  houseRules: HouseRules;
  /** Indexed on first use, which a run with nothing new never makes. */
  codebase(): Codebase;
}

export async function surveyChange(range: Range, rules: Rules): Promise<Survey> {
  const { repository } = range;
  const [{ files, filter }, tree] = await Promise.all([listChanges(range, rules), repository.tree(range.head)]);
  const sources = new Sources(range, tree, filter);
  const paths = files.map(({ path }) => path).filter((path) => !filter(path));
  const [searched, guides] = await Promise.all([
    loadSearched(sources, paths),
    readGuides(range, paths),
    readContents(repository, files),
  ]);
  let indexed: Codebase | undefined;
  const codebase = (): Codebase => {
    indexed ??= new Codebase(sources, searched);
    return indexed;
  };

  const removals = files.filter((file) => isRemoval(file) && !filter(file.path));
  const orphaned = removals.length ? await findOrphans(repository, codebase(), removals) : [];
  for (const [file, orphans] of orphaned) Object.assign(file, { orphans, leftOut: undefined });
  const houseRules = new HouseRules(rules, guides);
  return { files, reviewable: files.filter((file) => !file.leftOut), sources, houseRules, codebase };
}
