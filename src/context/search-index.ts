import { hasBinaryExtension } from '../diff/binaries.js';
import type { HeadFiles } from '../diff/head-files.js';
import { familyOf, foldersOf, isTest } from '../diff/paths.js';
import { sortBy } from '../util/collections.js';
import { LIMITS } from '../util/limits.js';
import { GramFilter, gramsOf } from './gram-filter.js';

/** `nearby` is the code in the change's own languages that lies nearest to it. It is indexed first. */
export type SearchScope = 'nearby' | 'all';

// A review's first request may wait for these, so their number bounds its delay in a large repository.
const NEARBY_FILES = 3000;
// Tests count as this many folders further away.
const TEST_DISTANCE = 100;
const BINARY_SAMPLE_BYTES = 8000;

/** Says which files may contain a text, so that a search reads few of them. It is built on first use. */
export class SearchIndex {
  readonly #filters = new Map<string, GramFilter>();
  #scopes?: { nearby: string[]; rest: string[] };
  #nearbyReady?: Promise<void>;
  #allReady?: Promise<void>;
  #stopped = false;

  constructor(
    private readonly headFiles: HeadFiles,
    private readonly changedPaths: readonly string[],
  ) {}

  /** Resolves when the scope is indexed. It never rejects. */
  build(scope: SearchScope): Promise<void> {
    this.#scopes ??= this.#splitPaths();
    const { nearby, rest } = this.#scopes;
    this.#nearbyReady ??= this.#add(nearby);
    if (scope === 'nearby') return this.#nearbyReady;
    this.#allReady ??= this.#nearbyReady.then(() => this.#add(rest));
    return this.#allReady;
  }

  /** Abandons the rest of the build, once nothing will search any more. */
  stop(): void {
    this.#stopped = true;
  }

  async candidates(text: string, scope: SearchScope): Promise<string[]> {
    await this.build(scope);
    const paths = scope === 'all' ? [...this.#filters.keys()] : (this.#scopes?.nearby ?? []);
    return paths.filter(this.mayContain(text));
  }

  mayContain(text: string): (path: string) => boolean {
    const grams = gramsOf(text);
    return (path) => this.#filters.get(path)?.mayContain(grams) ?? false;
  }

  async #add(paths: readonly string[]): Promise<void> {
    try {
      for await (const [path, content] of this.headFiles.scan(paths, LIMITS.searchedFileBytes)) {
        if (this.#stopped) return;
        const isBinary = !familyOf(path) && content.subarray(0, BINARY_SAMPLE_BYTES).includes(0);
        if (!isBinary) this.#filters.set(path, new GramFilter(content));
      }
    } catch {
      // Files that git cannot read are left out of searches. They must not stop the review.
    }
  }

  #splitPaths(): { nearby: string[]; rest: string[] } {
    const families = new Set(this.changedPaths.flatMap((path) => familyOf(path) ?? []));
    const touched = new Set(this.changedPaths.flatMap((path) => [path, ...foldersOf(path)]));
    const distance = (path: string): number => {
      if (touched.has(path)) return 0;
      return 1 + foldersOf(path).filter((folder) => !touched.has(folder)).length + (isTest(path) ? TEST_DISTANCE : 0);
    };
    const all = this.headFiles.paths();
    const related = all.filter((path) => families.has(familyOf(path) ?? ''));
    const nearby = new Set(sortBy(related, distance).slice(0, NEARBY_FILES));
    return { nearby: [...nearby], rest: all.filter((path) => !nearby.has(path) && !hasBinaryExtension(path)) };
  }
}
