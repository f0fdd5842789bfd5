import { cached } from '../util/collections.js';
import { decodeText } from '../util/encoding.js';
import { missingObject, parseBatch } from './cat-file.js';
import type { Git, GitOptions } from './git.js';
import { type ChangeRecord, parseRawDiff } from './raw-diff.js';

/** The commits of a three-dot diff, and the repository that holds them. */
export interface CommitRange {
  repository: Repository;
  /** The base branch's tip, which the rules are read from. */
  baseTip: string;
  mergeBase: string;
  head: string;
  /** A file on disk that takes the place of the base branch's config file. It has no text if it is too large. */
  localConfig?: { path: string; text?: string };
  /** Changed paths whose content was kept out of `head`, with the reason. */
  withheld?: ReadonlyMap<string, string>;
}

/** The blob id of each regular file, by path. Symlinks and submodules are left out, so nothing follows one. */
export type Tree = ReadonlyMap<string, string>;

const RAW_DIFF = 'diff-tree -r --raw -z -M -l3000 --ignore-submodules=none'.split(' ');
// The first to be read are the changed files and the code near them, which are also read most often.
const KEPT_BYTES = 48 * 1024 * 1024;

/** Reads git objects in batches. It never looks at a working tree. */
export class Repository {
  readonly #trees = new Map<string, Promise<Tree>>();
  readonly #changes = new Map<string, Promise<ChangeRecord[]>>();
  readonly #sizes = new Map<string, number>();
  readonly #kept = new Map<string, Buffer>();
  #keptBytes = 0;

  /** `scratch` is an empty folder for temporary files; `objects` is the repository's object folder. */
  constructor(
    readonly git: Git,
    readonly scratch: string,
    readonly objects: string,
  ) {}

  tree(commit: string): Promise<Tree> {
    return cached(this.#trees, commit, async () => {
      const listing = (await this.git(['ls-tree', '-r', '-z', '--full-tree', commit])).toString();
      const files = listing.split('\0').filter((entry) => entry.startsWith('100'));
      return new Map(
        files.map((entry) => {
          const tab = entry.indexOf('\t');
          return [entry.slice(tab + 1), entry.slice('100644 blob '.length, tab)];
        }),
      );
    });
  }

  /** The paths that differ between two commits, with renames paired. */
  changes(from: string, to: string): Promise<readonly ChangeRecord[]> {
    return cached(this.#changes, `${from} ${to}`, async () => parseRawDiff(await this.git([...RAW_DIFF, from, to])));
  }

  async sizes(ids: readonly string[]): Promise<Map<string, number>> {
    const sizes = await this.availableSizes(ids);
    const missing = ids.find((id) => !sizes.has(id));
    if (missing) throw missingObject(missing);
    return sizes;
  }

  /** Like `sizes`, without the objects that the repository lacks. */
  async availableSizes(ids: readonly string[]): Promise<Map<string, number>> {
    const unknown = ids.filter((id) => !this.#sizes.has(id));
    const listing = unknown.length ? await this.git(['cat-file', '--batch-check', '--buffer'], asInput(unknown)) : '';
    for (const [, id = '', size] of listing.toString().matchAll(/^(\w+) blob (\d+)$/gm))
      this.#sizes.set(id, Number(size));
    return new Map(ids.filter((id) => this.#sizes.has(id)).map((id) => [id, this.#sizes.get(id) as number]));
  }

  /** The content of each of `ids`, in order. git unpacks the next ones while the caller works on one. */
  async *contents(ids: readonly string[]): AsyncGenerator<Buffer> {
    const kept = ids.map((id) => this.#kept.get(id));
    const unread = ids.filter((_, index) => !kept[index]);
    const fresh = parseBatch(this.git.stream(['cat-file', '--batch', '--buffer'], asInput(unread)));
    try {
      for (const content of kept) yield content ?? (await fresh.next()).value;
    } finally {
      await fresh.return(undefined);
    }
  }

  /** Saves a later read of this blob its git call, if there is room. */
  keep(id: string, content: Buffer): void {
    if (this.#kept.has(id) || this.#keptBytes + content.length > KEPT_BYTES) return;
    this.#kept.set(id, content);
    this.#keptBytes += content.length;
  }

  async blobs(ids: readonly string[]): Promise<Map<string, Buffer>> {
    const blobs = new Map<string, Buffer>();
    let index = 0;
    for await (const content of this.contents(ids)) blobs.set(ids[index++] as string, content);
    return blobs;
  }

  /** A blob's text, or undefined when it is over `maxBytes`. */
  async text(id: string, maxBytes: number): Promise<string | undefined> {
    if (((await this.sizes([id])).get(id) ?? 0) > maxBytes) return undefined;
    return decodeText((await this.blobs([id])).get(id) as Buffer);
  }
}

function asInput(ids: readonly string[]): GitOptions {
  return { input: `${ids.join('\n')}\n` };
}
