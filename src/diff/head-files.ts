import { LRUCache } from 'lru-cache';
import type { Repository, Tree } from '../git/repository.js';
import { cached } from '../util/collections.js';
import { LIMITS } from '../util/limits.js';
import type { CredentialScanner } from './credentials.js';
import { type FileContent, readLines, searchableBytes } from './file-text.js';
import type { Filter } from './filter.js';
import { isPrivate } from './private-files.js';

// The same few files are read again and again while one chunk or finding is worked on.
const CACHE_BYTES = 4 * 1024 * 1024;
// A larger file counts as this size, so that it stays cached through all of its chunks.
const MAX_COUNTED_BYTES = CACHE_BYTES / 4;

/**
 * The one gate for reading a commit's files for a model or a report. It treats private, excluded and skipped files
 * as if they did not exist, and masks the credentials in the others.
 */
export class HeadFiles {
  readonly #lines = new LRUCache<string, string[]>({ maxSize: CACHE_BYTES });
  readonly #allowed = new Map<string, boolean>();
  #paths?: string[];

  constructor(
    private readonly repository: Repository,
    private readonly tree: Tree,
    private readonly filter: Filter,
    private readonly scanner: CredentialScanner,
  ) {}

  has(path: string): boolean {
    return this.tree.has(path) && cached(this.#allowed, path, () => !this.filter(path) && !isPrivate(path));
  }

  paths(): readonly string[] {
    this.#paths ??= [...this.tree.keys()].filter((path) => this.has(path));
    return this.#paths;
  }

  /** A file's lines with credentials masked, or undefined when it may not or cannot be read. */
  async lines(path: string): Promise<string[] | undefined> {
    return (await this.linesOf([path])).get(path);
  }

  /** Like `lines`, with one git call for many files. */
  async linesOf(paths: Iterable<string>): Promise<Map<string, string[] | undefined>> {
    const files = new Map(Array.from(paths, (path) => [path, this.#lines.get(path)]));
    const unread = [...files.keys()].filter((path) => !files.get(path));
    for await (const file of this.#load(unread, LIMITS.fileBytes)) {
      const lines = readLines(file, this.scanner);
      files.set(file.path, lines);
      this.#lines.set(file.path, lines, { size: Math.min(1 + file.content.length, MAX_COUNTED_BYTES) });
    }
    return files;
  }

  /**
   * The text of the readable files among `paths`, in order and as UTF-8. It still has credentials, so it is only for
   * deciding which of `lines` to show.
   */
  async *scan(paths: readonly string[], maxFileBytes: number): AsyncGenerator<[string, Buffer]> {
    for await (const { path, content } of this.#load(paths, maxFileBytes)) yield [path, searchableBytes(path, content)];
  }

  async *#load(paths: readonly string[], maxFileBytes: number): AsyncGenerator<FileContent> {
    const { repository } = this;
    const files = paths.flatMap((path) => (this.has(path) ? { path, id: this.tree.get(path) as string } : []));
    const sizes = await repository.availableSizes(files.map(({ id }) => id));
    const readable = files.filter(({ id }) => (sizes.get(id) ?? Number.POSITIVE_INFINITY) <= maxFileBytes);
    let index = 0;
    for await (const content of repository.contents(readable.map(({ id }) => id))) {
      const file = readable[index++] as (typeof readable)[number];
      repository.keep(file.id, content);
      yield { ...file, content };
    }
  }
}
