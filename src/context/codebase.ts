import { familyOf, foldersOf, isTest } from '../diff/paths.js';
import type { Sources } from '../diff/sources.js';
import { LIMITS } from '../support/limits.js';
import { cached, sum } from '../support/lists.js';
import { NameIndex } from './name-index.js';
import { definedName, isComment } from './names.js';
import { type Definition, enclosing, outline, plainOutline } from './outline.js';

/** Where a name appears at the head. */
export interface Spread {
  paths: string[];
  /** How often in all, and how often outside tests. */
  count: number;
  countInSource: number;
}

export interface Outlined {
  lines: string[];
  definitions: Definition[];
}

// A name in more files than this is too common to lead anywhere.
const MOST_FILES = 300;
const SHORT_FUNCTION_LINES = 60;

/** The code in the languages that the change touches. Where that is too much, the nearest files are taken. */
export function loadSearched(sources: Sources, changed: readonly string[]): Promise<Map<string, Buffer>> {
  const families = new Set(changed.flatMap((path) => familyOf(path) ?? []));
  const near = new Set(changed.flatMap((path) => [path, ...foldersOf(path)]));
  const paths = [...sources.tree.keys()]
    .filter((path) => families.has(familyOf(path) ?? ''))
    .map((path) => ({ path, steps: [...foldersOf(path), path].filter((step) => !near.has(step)).length }))
    .sort((a, b) => a.steps - b.steps)
    .map(({ path }) => path);
  return sources.load(paths, LIMITS.searchedFileBytes, LIMITS.searchedBytes);
}

/** The head commit's code, searchable by name. */
export class Codebase {
  readonly #definers = new Map<string, string[]>();
  readonly #outlines = {
    exact: new Map<string, Promise<Definition[]>>(),
    plain: new Map<string, Promise<Definition[]>>(),
  };
  readonly #tests = new Map<string, boolean>();
  readonly #index: NameIndex;

  constructor(
    readonly sources: Sources,
    searched: ReadonlyMap<string, Buffer>,
  ) {
    this.#index = new NameIndex(searched);
  }

  /** Undefined for a name that is too common. */
  spread(name: string): Spread | undefined {
    const postings = this.#index.postings(name, MOST_FILES + 1);
    if (postings.length > MOST_FILES) return undefined;
    return {
      paths: postings.map(({ path }) => path),
      count: sum(postings, ({ count }) => count),
      countInSource: sum(postings, ({ path, count }) => (this.isTest(path) ? 0 : count)),
    };
  }

  isTest(path: string): boolean {
    return cached(this.#tests, path, () => isTest(path));
  }

  /** The files that seem to define a name. */
  definers(name: string): string[] {
    const defines = (path: string): boolean =>
      this.#index.linesWith(path, name, 12).some((line) => definedName(line) === name);
    return cached(this.#definers, name, () => this.spread(name)?.paths.filter(defines) ?? []);
  }

  /** Whether any line of code that holds the name passes `test`. */
  mentions(name: string, test: (line: string) => boolean): boolean {
    const holds = (path: string): boolean =>
      this.#index.linesWith(path, name, 12).some((line) => !isComment(line) && test(line));
    return this.spread(name)?.paths.some(holds) ?? false;
  }

  /** Parses the file only when its layout leaves a doubt about what encloses these lines. */
  async outlinedAround(path: string, places: readonly number[]): Promise<Outlined | undefined> {
    const plain = await this.outlined(path, false);
    const isPlain = (place: number): boolean => {
      const { kind, start = 0, end = 0 } = enclosing(plain?.definitions ?? [], place) ?? {};
      return kind === 'function' && end - start < SHORT_FUNCTION_LINES && plain?.lines[end - 1] === '}';
    };
    return places.every(isPlain) ? plain : this.outlined(path, true);
  }

  /** `exact` parses the file, which takes some ten times as long as going by its indentation. */
  async outlined(path: string, exact: boolean): Promise<Outlined | undefined> {
    const lines = await this.sources.lines(path);
    if (!lines) return undefined;
    const read = async (): Promise<Definition[]> => (exact ? outline(path, lines) : plainOutline(lines));
    return { lines, definitions: await cached(this.#outlines[exact ? 'exact' : 'plain'], path, read) };
  }
}
