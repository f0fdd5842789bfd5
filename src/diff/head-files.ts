import type { Repository, Tree } from '../git/repository.js';
import { batches, cached } from '../util/collections.js';
import { LIMITS } from '../util/limits.js';
import type { Redactor } from '../util/redactor.js';
import { readLines, searchableBytes } from './file-text.js';
import type { Filter } from './filter.js';
import { isPrivate } from './private-files.js';

// Bytes that one git call returns, which bounds the memory and the pause that a scan causes.
const BATCH_BYTES = 4 * 1024 * 1024;
// Git unpacks this many further batches while one is being scanned.
const READ_AHEAD = 2;
// Bytes of file content that are kept, so that most searches need no git call.
const CACHE_BYTES = 32 * 1024 * 1024;

/**
 * The one gate for reading a commit's files for a model or a report. It treats private, excluded and skipped files
 * as if they did not exist, and masks the credentials in the others.
 */
export class HeadFiles {
  readonly #sizes = new Map<string, number>();
  readonly #contents = new Map<string, Buffer>();
  readonly #lines = new Map<string, Promise<string[] | undefined>>();
  #cachedBytes = 0;
  #paths?: string[];

  constructor(
    private readonly repository: Repository,
    private readonly tree: Tree,
    private readonly filter: Filter,
    private readonly redactor: Redactor,
  ) {}

  has(path: string): boolean {
    return this.tree.has(path) && !this.filter(path) && !isPrivate(path);
  }

  paths(): readonly string[] {
    this.#paths ??= [...this.tree.keys()].filter((path) => this.has(path));
    return this.#paths;
  }

  /** A file's lines with credentials masked, or undefined when it may not or cannot be read. */
  lines(path: string): Promise<string[] | undefined> {
    return cached(this.#lines, path, async () => {
      for await (const [, content] of this.#load([path], LIMITS.fileBytes))
        return readLines(path, content, this.redactor);
      return undefined;
    });
  }

  /** Like `lines`, with one git call for many files. */
  async linesOf(paths: Iterable<string>): Promise<Map<string, string[] | undefined>> {
    const distinct = [...new Set(paths)];
    const unread = distinct.filter((path) => !this.#lines.has(path));
    for await (const [path, content] of this.#load(unread, LIMITS.fileBytes)) {
      cached(this.#lines, path, async () => readLines(path, content, this.redactor));
    }
    return new Map(await Promise.all(distinct.map(async (path) => [path, await this.lines(path)] as const)));
  }

  /**
   * The text of the readable files among `paths`, in order and as UTF-8. It still has credentials, so it is only for
   * deciding which of `lines` to show.
   */
  async *scan(paths: readonly string[], maxFileBytes: number): AsyncGenerator<[string, Buffer]> {
    for await (const [path, content] of this.#load(paths, maxFileBytes)) yield [path, searchableBytes(path, content)];
  }

  async *#load(paths: readonly string[], maxFileBytes: number): AsyncGenerator<[string, Buffer]> {
    const files = paths.flatMap((path) => (this.has(path) ? { path, id: this.tree.get(path) as string } : []));
    const unsized = files.map(({ id }) => id).filter((id) => !this.#sizes.has(id));
    for (const [id, size] of await this.repository.availableSizes(unsized)) this.#sizes.set(id, size);

    const sizeOf = ({ id }: { id: string }): number => this.#sizes.get(id) ?? Number.POSITIVE_INFINITY;
    const readable = files.filter((file) => sizeOf(file) <= maxFileBytes);
    const reading: Promise<[string, Buffer][]>[] = [];
    for (const batch of batches(readable, sizeOf, BATCH_BYTES)) {
      const read = this.#read(batch);
      // A scan may stop before it reaches this batch, and must then leave no unhandled rejection.
      read.catch(() => {});
      if (reading.push(read) > READ_AHEAD) yield* (await reading.shift()) ?? [];
    }
    for (const read of reading) yield* await read;
  }

  async #read(files: readonly { path: string; id: string }[]): Promise<[string, Buffer][]> {
    const unread = new Set(files.map(({ id }) => id).filter((id) => !this.#contents.has(id)));
    const fresh = await this.repository.blobs([...unread]);
    if (this.#cachedBytes < CACHE_BYTES) {
      for (const [id, content] of fresh) {
        this.#contents.set(id, content);
        this.#cachedBytes += content.length;
      }
    }
    return files.map(({ path, id }) => [path, fresh.get(id) ?? (this.#contents.get(id) as Buffer)]);
  }
}
