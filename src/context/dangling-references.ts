// Uses of what a change removed, renamed or gave another signature. A model cannot know to ask for these.
import type { ChangedFile } from '../diff/changes.js';
import type { FileSlice } from '../diff/file-slice.js';
import { familyOf, isTest, stemOf } from '../diff/paths.js';
import type { Repository } from '../git/repository.js';
import { LIMITS } from '../util/limits.js';
import { squeeze } from '../util/text.js';
import type { Codebase, FileMatches } from './codebase.js';
import type { CodeLine } from './excerpts.js';
import { listMatches } from './matches.js';
import { definedName, isComment, isImport } from './names.js';

const MAX_DELETED_FILES = 500;
const MAX_NAMES_OF_FILE = 8;
const MAX_NAMES_OF_CHUNK = 12;
const MAX_USES_OF_NAME = 8;
// When more files than this define a name, its uses cannot be matched to one definition.
const MAX_DEFINING_FILES = 3;

/** A source file that the change deletes, or renames without editing it. */
export function isRemoval(file: ChangedFile): boolean {
  const gone = !file.after || (file.previousPath !== undefined && file.before?.id === file.after.id);
  return gone && familyOf(file.previousPath ?? file.path) !== undefined;
}

/** By each removal's path, the names that went with it and that the head still uses. */
export async function findDanglingNames(
  repository: Repository,
  codebase: Codebase,
  removals: readonly ChangedFile[],
): Promise<Map<string, string[]>> {
  if (!removals.length) return new Map();
  const deletedIds = removals.flatMap((file) => (file.after ? [] : (file.before?.id ?? [])));
  const sizes = await repository.availableSizes(deletedIds.slice(0, MAX_DELETED_FILES));
  const contents = await repository.blobs(
    [...sizes].flatMap(([id, size]) => (size <= LIMITS.searchedFileBytes ? id : [])),
  );
  const modules = new Set(codebase.headFiles.paths().flatMap((path) => [stemOf(path), path.split('/').at(-2)]));

  const dangling = new Map<string, string[]>();
  for (const file of removals) {
    const lines =
      contents
        .get(file.before?.id ?? '')
        ?.toString()
        .split('\n') ?? [];
    const topLevel = new Set(lines.flatMap((line) => (/^\S/.test(line) && definedName(line)) || []));
    const names: string[] = [];
    // A plain word, such as "setup", turns up in too much unrelated code.
    for (const name of [...topLevel].filter((word) => /.[A-Z_]|^[A-Z].{5}/.test(word))) {
      if ((await findUses(codebase, name, file.path, 0)).length) names.push(name);
      if (names.length === MAX_NAMES_OF_FILE) break;
    }
    const module = stemOf(file.previousPath ?? file.path);
    const mentions = modules.has(module) ? [] : await findUses(codebase, module, file.path, Number.POSITIVE_INFINITY);
    if (mentions.some(({ matches }) => matches.some(({ text }) => isImport(text)))) names.push(module);
    if (names.length) dangling.set(file.path, [...new Set(names)]);
  }
  return dangling;
}

/** The unchanged lines that use a name whose definition the slices remove or change. */
export async function remainingUses(codebase: Codebase, slices: readonly FileSlice[]): Promise<CodeLine[]> {
  const names = new Map(slices.flatMap((slice) => redefinedNames(slice).map((name) => [name, slice.file.path])));
  const lines: CodeLine[] = [];
  for (const [name, from] of [...names].slice(0, MAX_NAMES_OF_CHUNK)) {
    const found = await findUses(codebase, name, from, MAX_DEFINING_FILES);
    const remaining = found.map(({ path, matches }) => {
      const added = codebase.changed
        .get(path)
        ?.hunks.flat()
        .filter(({ sign }) => sign === '+');
      const updated = new Set(added?.map(({ number }) => number));
      return { path, matches: matches.filter(({ line }) => !updated.has(line)) };
    });
    lines.push(
      ...(await listMatches(codebase, remaining, name, { reason: `uses ${name}`, most: MAX_USES_OF_NAME })).lines,
    );
  }
  return lines;
}

/** The names whose defining line is removed, and not added again as it was. */
function redefinedNames({ file, hunks }: FileSlice): readonly string[] {
  if (file.danglingNames) return file.danglingNames;
  if (!familyOf(file.path) || isTest(file.path)) return [];
  const lines = hunks.flat();
  const removed = lines.filter(({ sign, text }) => sign === '-' && definedName(text));
  const added = new Set(
    removed.length ? lines.filter(({ sign }) => sign === '+').map(({ text }) => squeeze(text)) : [],
  );
  return removed.flatMap(({ text }) => (added.has(squeeze(text)) ? [] : (definedName(text) ?? [])));
}

/** The code in the language of `from` that holds a name, or nothing if more than `maxDefining` files define it. */
async function findUses(codebase: Codebase, name: string, from: string, maxDefining: number): Promise<FileMatches[]> {
  const uses: FileMatches[] = [];
  let defining = 0;
  for await (const { path, matches } of codebase.matches(name, { from, wholeWord: true, scope: 'nearby' })) {
    const code = familyOf(path) === familyOf(from) ? matches.filter(({ text }) => !isComment(text)) : [];
    if (code.some(({ text }) => definedName(text) === name) && ++defining > maxDefining) return [];
    if (code.length) uses.push({ path, matches: code });
  }
  return uses;
}
