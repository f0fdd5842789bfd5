import type { HeadFiles } from '../diff/head-files.js';
import { familyOf, foldersOf, isTest, stemOf } from '../diff/paths.js';
import { cached, sum } from '../util/collections.js';
import { LIMITS } from '../util/limits.js';
import { NameIndex, type Posting } from './name-index.js';
import { definedName, isComment, isImport } from './names.js';
import { type Definition, enclosing, parsedOutline, plainOutline } from './outline.js';

/** Where a name appears at the head. */
export interface Occurrences {
  paths: string[];
  /** How often in all, and how often outside tests. */
  count: number;
  countInSource: number;
}

export interface FileOutline {
  lines: string[];
  definitions: Definition[];
}

// A name in more files than this is too common to lead anywhere.
const MOST_FILES = 300;
const SAMPLE_LINES = 12;
// A name's definition is sought in this many of the nearest files that hold it, and in any file named after it.
const LIKELY_DEFINERS = 40;
// Tests count as this many folders further away.
const TEST_STEPS = 100;
const SHORT_FUNCTION_LINES = 60;

/** The code in the languages that the change touches. Where that is too much, the nearest files are taken. */
export function loadSearched(headFiles: HeadFiles, changed: readonly string[]): Promise<Map<string, Buffer>> {
  const families = new Set(changed.flatMap((path) => familyOf(path) ?? []));
  const near = new Set(changed.flatMap((path) => [path, ...foldersOf(path)]));
  const paths = [...headFiles.tree.keys()]
    .filter((path) => families.has(familyOf(path) ?? ''))
    .map((path) => ({
      path,
      steps:
        [...foldersOf(path), path].filter((step) => !near.has(step)).length +
        (isTest(path) && !near.has(path) ? TEST_STEPS : 0),
    }))
    .sort((a, b) => a.steps - b.steps)
    .map(({ path }) => path);
  return headFiles.load(paths, LIMITS.searchedFileBytes, LIMITS.searchedBytes);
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
    readonly headFiles: HeadFiles,
    searched: ReadonlyMap<string, Buffer>,
  ) {
    this.#index = new NameIndex(searched);
  }

  /** Undefined for a name that is too common. */
  spread(name: string): Occurrences | undefined {
    const postings = this.#postings(name);
    if (!postings) return undefined;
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
    const likely = ({ path }: Posting, index: number): boolean =>
      index < LIKELY_DEFINERS || this.#modulesOf(path)[0] === name;
    const defines = (posting: Posting): boolean =>
      this.#codeLines(posting, name).some((line) => definedName(line) === name);
    return cached(
      this.#definers,
      name,
      () =>
        this.#postings(name)
          ?.filter(likely)
          .filter(defines)
          .map(({ path }) => path) ?? [],
    );
  }

  /** How many lines of a file's code hold a name, up to a dozen. */
  linesHolding(path: string, name: string): number {
    const posting = this.#index.postings(name, Number.POSITIVE_INFINITY).find((other) => other.path === path);
    return posting ? this.#codeLines(posting, name).length : 0;
  }

  /** Whether one file's imports seem to name the other, or its folder. */
  imports(from: string, path: string): boolean {
    const named = this.#importedBy(from);
    return this.#modulesOf(path).some((module) => module !== 'src' && named.has(module));
  }

  /** Whether a file or folder of the repository has this name. */
  hasModule(name: string): boolean {
    this.#allModules ??= new Set(
      [...this.headFiles.tree.keys()]
        .filter((path) => familyOf(path) && !this.headFiles.filter(path))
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
    return this.#postings(name)?.some((posting) => this.#codeLines(posting, name).some(test)) ?? false;
  }

  /**
   * Goes by a file's indentation, and parses it only when that leaves a doubt about what encloses one of `places`.
   * Parsing takes some ten times as long.
   */
  async outlined(path: string, places: readonly number[]): Promise<FileOutline | undefined> {
    const lines = await this.headFiles.lines(path);
    if (!lines) return undefined;
    const plain = cached(this.#plainOutlines, path, () => plainOutline(lines));
    const isPlain = (place: number): boolean => {
      const { kind, start = 0, end = 0 } = enclosing(plain, place) ?? {};
      const closing = `${/^\s*/.exec(lines[start - 1] ?? '')?.[0]}}`;
      return kind === 'function' && end - start < SHORT_FUNCTION_LINES && lines[end - 1] === closing;
    };
    const parsed = places.every(isPlain)
      ? undefined
      : await cached(this.#parsedOutlines, path, () => parsedOutline(path, lines));
    return { lines, definitions: parsed ?? plain };
  }

  #postings(name: string): Posting[] | undefined {
    const postings = this.#index.postings(name, MOST_FILES + 1);
    return postings.length > MOST_FILES ? undefined : postings;
  }

  #codeLines(posting: Posting, name: string): string[] {
    return this.#index
      .linesWith(posting, name, 2 * SAMPLE_LINES)
      .filter((line) => !isComment(line))
      .slice(0, SAMPLE_LINES);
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
