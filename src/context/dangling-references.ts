import type { ChangedFile } from '../diff/changes.js';
import { familyOf, stemOf } from '../diff/paths.js';
import type { Repository } from '../git/repository.js';
import { LIMITS } from '../util/limits.js';
import type { Codebase } from './codebase.js';
import { definedName, isImport } from './names.js';

const MOST_FILES = 500;
const MOST_NAMES = 8;

/** A source file that the change deletes, or renames without touching it. */
export function isRemoval(file: ChangedFile): boolean {
  const gone = !file.after || (file.previousPath !== undefined && file.before?.id === file.after.id);
  return gone && familyOf(file.previousPath ?? file.path) !== undefined;
}

/** For each removal, the names that went with it and that the head still uses. */
export async function findDanglingReferences(
  repository: Repository,
  codebase: Codebase,
  removals: readonly ChangedFile[],
): Promise<Map<ChangedFile, string[]>> {
  const deletedIds = removals.flatMap((file) => (file.after ? [] : (file.before?.id ?? []))).slice(0, MOST_FILES);
  const sizes = await repository.sizes(deletedIds);
  const contents = await repository.blobs(deletedIds.filter((id) => (sizes.get(id) ?? 0) <= LIMITS.searchedFileBytes));

  const danglingNames = new Map<ChangedFile, string[]>();
  for (const file of removals) {
    const lines = file.after
      ? []
      : (contents
          .get(file.before?.id ?? '')
          ?.toString()
          .split('\n') ?? []);
    const defined = new Set(lines.flatMap((line) => (/^\S/.test(line) && definedName(line)) || []));
    // A plain word, such as "setup", turns up in too much unrelated code.
    const distinct = [...defined].filter((name) => /.[A-Z_]|^[A-Z].{5}/.test(name));
    const names = distinct.filter((name) => codebase.mentions(name, () => true) && !codebase.definers(name).length);
    const module = stemOf(file.previousPath ?? file.path);
    const word = module.match(/\w{3,}/g)?.at(-1);
    if (
      word &&
      !codebase.hasModule(module) &&
      codebase.mentions(word, (line) => isImport(line) && line.includes(module))
    )
      names.push(word);
    if (names.length) danglingNames.set(file, names.slice(-MOST_NAMES));
  }
  return danglingNames;
}
