// What one item of a model's "need" or "evidence" stands for.

import { isTest } from '../diff/paths.js';
import { concat, sortBy } from '../util/collections.js';
import { type Codebase, distanceFrom } from './codebase.js';
import { findDefinitions, type SymbolName, searchSymbol } from './definitions.js';
import { type CodeLine, type Lookup, linesIn } from './excerpts.js';
import { filesInFolder, findPaths, listPaths, lookUpFile } from './file-lookup.js';
import { listMatches, withSurroundings } from './matches.js';
import { definedName, mayDefine } from './names.js';

const LOCATION = /^(.+?)(?:(?::|#|,? lines? )L?(\d{1,9})(?:\s*[-–:]\s*L?(\d{1,9}))?|(?:::?|#| )([A-Za-z_$][\w$.]*))?$/s;
const SYMBOL = /^(?:[\w$]+(?:\.|::|->|#|\\))*?(?:\$?([\w$]+)(?:\.|::|->|#|\\))?\$?([A-Za-z_][\w$]*)[?!]?(?:\(\))?$/;
// The start of a definition comes before any use, and the rest of it after the first few uses.
const DEFINITION_LINES = { start: 45, all: 200 };
const FIRST_USES = 10;
// Files that never name the owner come after all others, since they probably use another owner's member.
const FOREIGN_DISTANCE = 1000;

/** `from` is the file that the question is about, which decides between equally good answers. */
export async function lookUp(codebase: Codebase, item: string, from: string): Promise<Lookup> {
  const text = item.trim().replace(/^([`"'])(.+)\1$/s, '$2');
  const [, typedPath = '', first, last, symbolInFile] = LOCATION.exec(text) ?? [];
  const [path, ...others] = findPaths(codebase, typedPath, from);
  if (path && symbolInFile) return lookUpText(codebase, symbolInFile, path);
  if (path) {
    const note = others.length ? `also matches ${listPaths(others)}` : undefined;
    return { note, ...(await lookUpFile(codebase, path, Number(first), Number(last))) };
  }
  const inFolder = text.includes('/') ? filesInFolder(codebase, text) : [];
  if (inFolder.length) return { lines: [], note: `a folder that holds ${listPaths(inFolder)}` };
  return lookUpText(codebase, text, from);
}

async function lookUpText(codebase: Codebase, text: string, from: string): Promise<Lookup> {
  // "class Name" asks for the definition, and not for that one line.
  const [, owner, name] = SYMBOL.exec(/^\w+ \w+$/.test(text) ? (definedName(text) ?? text) : text) ?? [];
  const symbol = name ? await lookUpSymbol(codebase, { name, owner }, from) : undefined;
  if (symbol) return symbol;
  const firstLine = text.split('\n')[0]?.trim() ?? '';
  const exact = await codebase.search(firstLine, { from });
  if (exact.length || !owner || !name) {
    const { lines, note } = await listMatches(codebase, exact, firstLine);
    return { lines: [...lines, ...(await withSurroundings(codebase, lines))], note };
  }
  // A method of a library's class has no definition here, but its uses show how it is meant to be called.
  const uses = await searchSymbol(codebase, { name, owner }, from);
  return listMatches(
    codebase,
    uses.filter(({ path }) => codebase.index.mayContain(` ${owner} `)(path)),
    name,
  );
}

/** Undefined when the repository has no definition of it, and it is better searched for as text. */
async function lookUpSymbol(codebase: Codebase, symbol: SymbolName, from: string): Promise<Lookup | undefined> {
  const { name, owner } = symbol;
  const found = await searchSymbol(codebase, symbol, from);
  const definitions = await findDefinitions(codebase, symbol, found);
  if (owner ? !definitions.length : !found.length) return undefined;

  const mentionsOwner = codebase.index.mayContain(` ${owner} `);
  const isForeign = (path: string): boolean => owner !== undefined && !mentionsOwner(path);
  const nearest = sortBy(found, ({ path }) => distanceFrom(from, path) + FOREIGN_DISTANCE * Number(isForeign(path)));
  const uses = await listMatches(codebase, nearest, name);
  const defining = (most: number): Iterable<CodeLine>[] =>
    definitions.map((file) => linesIn(file, file.first, Math.min(file.last, file.first + most), `defines ${name}`));
  const callers = uses.lines.filter(
    ({ path, text }) => text.includes(`${name}(`) && !mayDefine(text, name) && !isTest(path),
  );
  const order = [
    ...defining(DEFINITION_LINES.start),
    uses.lines.slice(0, FIRST_USES),
    ...defining(DEFINITION_LINES.all),
    uses.lines,
  ];
  return { lines: concat([...order, await withSurroundings(codebase, callers)]), note: uses.note };
}
