import { familyOf, foldersOf, isTest, stemOf } from '../diff/paths.js';
import type { Sources } from '../diff/sources.js';
import { LIMITS } from '../support/limits.js';
import { cached, sum } from '../support/lists.js';
import { NameIndex } from './name-index.js';
import { definedName, isComment, isImport } from './names.js';
import { type Definition, enclosing, parsedOutline, plainOutline } from './outline.js';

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
const SAMPLE_LINES = 12;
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
  readonly #plainOutlines = new Map<string, Definition[]>();
  readonly #parsedOutlines = new Map<string, Promise<Definition[] | undefined>>();
  readonly #imported = new Map<string, Set<string>>();
  readonly #modules = new Map<string, string[]>();
  #allModules?: Set<string>;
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
      this.#index.linesWith(path, name, SAMPLE_LINES).some((line) => definedName(line) === name);
    return cached(this.#definers, name, () => this.spread(name)?.paths.filter(defines) ?? []);
  }

  /** The first few lines of a file's code that hold a name. They may hold credentials, and must not be sent. */
  codeLinesWith(path: string, name: string): string[] {
    return this.#index.linesWith(path, name, 2 * SAMPLE_LINES).filter((line) => !isComment(line));
  }

  /** Whether one file's imports seem to name the other, or its folder. */
  imports(from: string, path: string): boolean {
    const named = this.#importedBy(from);
    return this.#modulesOf(path).some((module) => module !== 'src' && named.has(module));
  }

  /** Whether a file or folder of the repository has this name. */
  hasModule(name: string): boolean {
    this.#allModules ??= new Set(
      [...this.sources.tree.keys()]
        .filter((path) => familyOf(path) && !this.sources.filter(path))
        .flatMap((path) => this.#modulesOf(path)),
    );
    return this.#allModules.has(name);
  }

  /** Whether the file imports a module of this name from outside the repository. */
  isLibrary(path: string, name: string): boolean {
    return /^[a-z]+$/.test(name) && this.#importedBy(path).has(name) && !this.hasModule(name);
  }

  /** Whether any line of code that holds the name passes `test`. */
  mentions(name: string, test: (line: string) => boolean): boolean {
    const holds = (path: string): boolean => this.codeLinesWith(path, name).some(test);
    return this.spread(name)?.paths.some(holds) ?? false;
  }

  /**
   * Goes by a file's indentation, and parses it only when that leaves a doubt about what encloses one of `places`.
   * Parsing takes some ten times as long.
   */
  async outlined(path: string, places: readonly number[]): Promise<Outlined | undefined> {
    const lines = await this.sources.lines(path);
    if (!lines) return undefined;
    const plain = cached(this.#plainOutlines, path, () => plainOutline(lines));
    const isPlain = (place: number): boolean => {
      const { kind, start = 0, end = 0 } = enclosing(plain, place) ?? {};
      return kind === 'function' && end - start < SHORT_FUNCTION_LINES && lines[end - 1] === '}';
    };
    const parsed = places.every(isPlain)
      ? undefined
      : await cached(this.#parsedOutlines, path, () => parsedOutline(path, lines));
    return { lines, definitions: parsed ?? plain };
  }

  #importedBy(path: string): Set<string> {
    return cached(
      this.#imported,
      path,
      () =>
        new Set(
          this.#index
            .start(path)
            .split('\n')
            .filter(isImport)
            .join()
            .match(/[\w-]+/g),
        ),
    );
  }

  #modulesOf(path: string): string[] {
    return cached(this.#modules, path, () => [stemOf(path), path.split('/').at(-2) ?? '']);
  }
}
