import { stemOf } from '../diff/paths.js';
import { sortBy } from '../util/collections.js';
import type { Codebase, FileMatches } from './codebase.js';
import { definedName, mayDefine } from './names.js';
import { type Definition, preambleStart } from './outline.js';

export interface SymbolName {
  name: string;
  /** The class, module or object in `Owner.name`. */
  owner?: string;
}

export interface FoundDefinition {
  path: string;
  lines: string[];
  /** With the comments above it. */
  first: number;
  last: number;
  isOwners: boolean;
}

const KEYWORDS_BEFORE_NAME = ['class', 'interface', 'type', 'function', 'const', 'def', 'func', 'fn', 'fun'];
// Each of these files may need parsing.
const MAX_FILES_OUTLINED = 8;
const MAX_DEFINITIONS = 4;

/** The lines that hold a name. Files that are likely to define it are read first, in case the name is common. */
export async function searchSymbol(
  codebase: Codebase,
  { name, owner }: SymbolName,
  from: string,
): Promise<FileMatches[]> {
  const { index } = codebase;
  const mentionsOwner = index.mayContain(` ${owner} `);
  const declares = KEYWORDS_BEFORE_NAME.map((keyword) => index.mayContain(`${keyword} ${owner ?? name} `));
  const score = (path: string): number => {
    if (isNamedAfter(path, owner ?? name)) return 3;
    if (declares.some((test) => test(path))) return 2;
    return Number(owner !== undefined && mentionsOwner(path));
  };
  return codebase.search(name, { from, wholeWord: true, score });
}

/** The definitions among `found`, in that order. If the owner has any, those of other owners are left out. */
export async function findDefinitions(
  codebase: Codebase,
  symbol: SymbolName,
  found: readonly FileMatches[],
): Promise<FoundDefinition[]> {
  const { name, owner } = symbol;
  const mentionsOwner = codebase.index.mayContain(` ${owner} `);
  const candidates = found.flatMap(({ path, matches }) => {
    const certain = matches.filter(({ text }) => definedName(text) === name);
    const lines = (certain.length ? certain : matches.filter(({ text }) => mayDefine(text, name))).map(
      ({ line }) => line,
    );
    const isForeign = owner !== undefined && !isNamedAfter(path, owner) && !mentionsOwner(path);
    return lines.length ? { path, lines, rank: 2 * Number(isForeign) + Number(!certain.length) } : [];
  });
  const best = sortBy(candidates, ({ rank }) => rank).slice(0, MAX_FILES_OUTLINED);

  const definitions: FoundDefinition[] = [];
  for (const { path, lines, rank } of best) {
    const enough = owner === undefined ? definitions.length > 0 : definitions.some(({ isOwners }) => isOwners);
    if (enough && (rank > (best[0]?.rank ?? 0) || definitions.length >= MAX_DEFINITIONS)) break;
    definitions.push(...(await definitionsIn(codebase, path, lines, symbol)));
  }
  const owners = definitions.filter(({ isOwners }) => isOwners);
  return (owners.length ? owners : definitions).slice(0, MAX_DEFINITIONS);
}

async function definitionsIn(
  codebase: Codebase,
  path: string,
  focus: readonly number[],
  { name, owner }: SymbolName,
): Promise<FoundDefinition[]> {
  const { lines = [], definitions = [] } = (await codebase.outline(path, focus)) ?? {};
  const named = definitions.filter((definition) => definition.name === name);
  const isInOwner = ({ start, end }: Definition): boolean =>
    definitions.some((other) => other.name === owner && other.start <= start && end <= other.end) ||
    // Go, C++ and prototypes name the owner just before the name.
    lines.slice(start - 1, start + 1).some((line) =>
      line
        .split(name)[0]
        ?.split(/\W/)
        .includes(owner ?? name),
    );
  const inOwner = owner === undefined ? [] : named.filter(isInOwner);
  const isOwners = inOwner.length > 0 || (owner !== undefined && isNamedAfter(path, owner));
  return (inOwner.length ? inOwner : named).map((definition) => ({
    path,
    lines,
    first: preambleStart(lines, definition),
    last: definition.end,
    isOwners,
  }));
}

/** Whether the file or its folder has the name, in any spelling: `people_store.py` for `PeopleStore`. */
function isNamedAfter(path: string, name: string): boolean {
  const fold = (text = ''): string => text.replace(/[_-]/g, '').toLowerCase();
  return [stemOf(path), path.split('/').at(-2)].some((part) => fold(part) === fold(name));
}
