import type { CommitRange, Tree } from '../git/repository.js';
import { cached } from '../util/collections.js';
import { LIMITS } from '../util/limits.js';
import { withoutCredentials } from './credentials.js';
import type { Filter } from './filter.js';
import { cleanLine } from './hunks.js';

/** The files of the head commit that the model may see, with credentials hidden. */
export class HeadFiles {
  readonly #raw = new Map<string, Buffer>();
  readonly #lines = new Map<string, Promise<string[] | undefined>>();

  constructor(
    private readonly range: CommitRange,
    readonly tree: Tree,
    readonly filter: Filter,
  ) {}

  /** Reads many files in two calls, in order, until `totalBytes` are used. Their bytes still hold credentials. */
  async load(
    paths: readonly string[],
    fileBytes: number,
    totalBytes = Number.POSITIVE_INFINITY,
  ): Promise<Map<string, Buffer>> {
    const { repository } = this.range;
    const files = paths.flatMap((path) => {
      const id = this.tree.get(path);
      return id && !this.filter(path) ? [{ path, id }] : [];
    });
    const sizes = await repository.sizes(files.map(({ id }) => id).filter((id) => !this.#raw.has(id)));
    let left = totalBytes;
    const fitting = files.filter(({ id }) => {
      const size = sizes.get(id) ?? this.#raw.get(id)?.length ?? 0;
      if (size > Math.min(fileBytes, left)) return false;
      left -= size;
      return true;
    });
    const unread = new Set(fitting.map(({ id }) => id).filter((id) => !this.#raw.has(id)));
    for (const [id, content] of await repository.blobs([...unread])) this.#raw.set(id, content);
    return new Map(fitting.map(({ path, id }) => [path, this.#raw.get(id) ?? Buffer.alloc(0)]));
  }

  async linesOf(paths: Iterable<string>): Promise<Map<string, string[] | undefined>> {
    const distinct = [...new Set(paths)];
    await this.load(distinct, LIMITS.fileBytes);
    return new Map(await Promise.all(distinct.map(async (path) => [path, await this.lines(path)] as const)));
  }

  /** A file's lines, or undefined when the head lacks it or it is filtered or too large. */
  lines(path: string): Promise<string[] | undefined> {
    return cached(this.#lines, path, async () => {
      const content = (await this.load([path], LIMITS.fileBytes)).get(path);
      return content && withoutCredentials(path, content.toString().replace(/\n$/, '').split('\n').map(cleanLine));
    });
  }
}
