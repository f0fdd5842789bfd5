import type { ChangedFile } from '../diff/changes.js';
import type { HeadFiles } from '../diff/head-files.js';
import { familyOf, folderDistance, isTest } from '../diff/paths.js';
import { cached, sortBy } from '../util/collections.js';
import { LIMITS } from '../util/limits.js';
import { type Definition, enclosing, hasCertainExtent, indentedOutline, parsedOutline } from './outline.js';
import type { SearchIndex, SearchScope } from './search-index.js';

export interface SearchOptions {
  /** The file that the search is about. Files near it come first, and tests last. */
  from: string;
  wholeWord?: boolean;
  scope?: SearchScope;
  /** Files with a higher score are read first, wherever they are. */
  score?(path: string): number;
}

/** The lines of one file that match a search. Their `text` may hold credentials, and must not be shown. */
export interface FileMatches {
  path: string;
  matches: { line: number; text: string }[];
}

export interface FileOutline {
  lines: string[];
  definitions: Definition[];
}

const LINE_BREAK = 10;
// These bound the time that a search for a very common word takes.
const MAX_FILES_READ = 400;
const MAX_MATCHES_IN_FILE = 200;
// Sort keys, in folder steps: another language comes after the whole of the same one, and tests after both.
const DISTANCE = { otherLanguage: 100, test: 200, score: -1000 };

/** The head commit's files, searchable by text. */
export class Codebase {
  readonly changed: ReadonlyMap<string, ChangedFile>;
  readonly #parsedOutlines = new Map<string, Promise<Definition[] | undefined>>();

  constructor(
    readonly headFiles: HeadFiles,
    readonly index: SearchIndex,
    files: readonly ChangedFile[],
  ) {
    this.changed = new Map(files.map((file) => [file.path, file]));
  }

  async search(text: string, options: SearchOptions): Promise<FileMatches[]> {
    const found: FileMatches[] = [];
    for await (const file of this.matches(text, options)) found.push(file);
    return found;
  }

  /** Like `search`, one file at a time. */
  async *matches(text: string, options: SearchOptions): AsyncGenerator<FileMatches> {
    const { from, wholeWord = false, scope = 'all', score } = options;
    const candidates = await this.index.candidates(wholeWord ? ` ${text} ` : text, scope);
    const nearest = sortBy(candidates, (path) => distanceFrom(from, path) + DISTANCE.score * (score?.(path) ?? 0));
    const bytes = Buffer.from(text);
    for await (const [path, content] of this.headFiles.scan(nearest.slice(0, MAX_FILES_READ), LIMITS.fileBytes)) {
      const matches = findMatches(content, bytes, wholeWord);
      if (matches.length) yield { path, matches };
    }
  }

  /**
   * The file's definitions around the lines in `focus`, or all of them if it is empty. The file is parsed only when
   * indentation leaves a doubt at one of those lines, as that is slow.
   */
  async outline(path: string, focus: readonly number[], mayParse = true): Promise<FileOutline | undefined> {
    const lines = await this.headFiles.lines(path);
    if (!lines) return undefined;
    const indented = indentedOutline(lines, focus);
    if (!mayParse || focus.every((line) => hasCertainExtent(lines, enclosing(indented, line))))
      return { lines, definitions: indented };
    const parsed = (await cached(this.#parsedOutlines, path, () => parsedOutline(path, lines).catch(() => []))) ?? [];
    // Macros can hide a whole function from the parser, and then indentation is the better guide.
    const missed = indented.filter(({ start }) => !enclosing(parsed, start));
    return { lines, definitions: [...parsed, ...missed] };
  }
}

export function distanceFrom(from: string, path: string): number {
  if (path === from) return -1;
  const language = familyOf(from) === familyOf(path) ? 0 : DISTANCE.otherLanguage;
  return folderDistance(from, path) + language + (isTest(path) ? DISTANCE.test : 0);
}

function findMatches(source: Buffer, text: Buffer, wholeWord: boolean): FileMatches['matches'] {
  const matches: FileMatches['matches'] = [];
  const isWordByte = (at: number): boolean => /\w/.test(String.fromCharCode(source[at] ?? 0));
  let line = 1;
  let start = 0;
  let end = endOfLine(source, 0);
  for (let at = source.indexOf(text); at >= 0 && matches.length < MAX_MATCHES_IN_FILE; ) {
    if (wholeWord && (isWordByte(at - 1) || isWordByte(at + text.length))) {
      at = source.indexOf(text, at + 1);
      continue;
    }
    for (; end < at; line++) {
      start = end + 1;
      end = endOfLine(source, start);
    }
    matches.push({ line, text: source.toString('utf8', start, end).trimEnd() });
    at = source.indexOf(text, end + 1);
  }
  return matches;
}

function endOfLine(source: Buffer, from: number): number {
  const end = source.indexOf(LINE_BREAK, from);
  return end < 0 ? source.length : end;
}
