import { Codebase } from '../context/codebase.js';
import { findOrphans, isRemoval } from '../context/orphans.js';
import { readGuides } from '../diff/base-rules.js';
import { type ChangedFile, readChanges } from '../diff/changes.js';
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
  codebase(): Promise<Codebase>;
}

export async function surveyChange(range: Range, rules: Rules): Promise<Survey> {
  const [{ files, filter }, tree] = await Promise.all([readChanges(range, rules), range.repository.tree(range.head)]);
  const sources = new Sources(range, tree, filter);
  const paths = files.map(({ path }) => path).filter((path) => !filter(path));
  let opened: Promise<Codebase> | undefined;
  const codebase = (): Promise<Codebase> => {
    opened ??= Codebase.open(sources, paths);
    return opened;
  };

  const removals = files.filter((file) => isRemoval(file) && !filter(file.path));
  if (removals.length) {
    for (const [file, orphans] of await findOrphans(range.repository, await codebase(), removals))
      Object.assign(file, { orphans, leftOut: undefined });
  }
  const houseRules = new HouseRules(rules, await readGuides(range, paths));
  return { files, reviewable: files.filter((file) => !file.leftOut), sources, houseRules, codebase };
}
