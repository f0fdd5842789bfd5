import { setTimeout } from 'node:timers/promises';
import { hasBinaryExtension } from '../diff/binaries.js';
import type { HeadFiles } from '../diff/head-files.js';
import { familyOf, foldersOf, isTest } from '../diff/paths.js';
import { cached, sortBy } from '../util/collections.js';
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
  #nearby: string[] = [];
  #nearbyReady?: Promise<void>;
  #allReady?: Promise<void>;
  #stopped = false;

  constructor(
    private readonly headFiles: HeadFiles,
    private readonly changedPaths: readonly string[],
  ) {}

  /** Resolves when the scope is indexed. It never rejects. */
  build(scope: SearchScope): Promise<void> {
    this.#nearbyReady ??= this.#addNearby();
    if (scope === 'nearby') return this.#nearbyReady;
    this.#allReady ??= this.#nearbyReady.then(() => this.#addRest());
    return this.#allReady;
  }

  /** Abandons the rest of the build, once nothing will search any more. */
  stop(): void {
    this.#stopped = true;
  }

  async candidates(text: string, scope: SearchScope): Promise<string[]> {
    await this.build(scope);
    const paths = scope === 'all' ? [...this.#filters.keys()] : this.#nearby;
    return paths.filter(this.mayContain(text));
  }

  mayContain(text: string): (path: string) => boolean {
    const grams = gramsOf(text);
    return (path) => this.#filters.get(path)?.mayContain(grams) ?? false;
  }

  async #add(paths: readonly string[]): Promise<void> {
    if (this.#stopped) return;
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

  async #addNearby(): Promise<void> {
    // Ranking a large repository takes a while, so a request that is about to be written goes first.
    await setTimeout();
    if (this.#stopped) return;
    const families = new Set(this.changedPaths.flatMap((path) => familyOf(path) ?? []));
    const touched = new Set(this.changedPaths.flatMap((path) => [path, ...foldersOf(path)]));
    const steps = new Map<string, number>();
    const distance = (path: string): number => {
      if (touched.has(path)) return 0;
      const folder = path.slice(0, path.lastIndexOf('/') + 1);
      const away = cached(steps, folder, () => foldersOf(folder).filter((above) => !touched.has(above)).length);
      return 1 + away + (isTest(path) ? TEST_DISTANCE : 0);
    };
    const related = this.headFiles.paths().filter((path) => families.has(familyOf(path) ?? ''));
    this.#nearby = sortBy(related, distance).slice(0, NEARBY_FILES);
    await this.#add(this.#nearby);
  }

  async #addRest(): Promise<void> {
    const nearby = new Set(this.#nearby);
    await this.#add(this.headFiles.paths().filter((path) => !nearby.has(path) && !hasBinaryExtension(path)));
  }
}
