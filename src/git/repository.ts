import { cached } from '../util/collections.js';
import { decodeText } from '../util/encoding.js';
import { UserError } from '../util/errors.js';
import type { Git } from './git.js';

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

/** Reads git objects in batches. It never looks at a working tree. */
export class Repository {
  readonly #trees = new Map<string, Promise<Tree>>();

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

  async sizes(ids: readonly string[]): Promise<Map<string, number>> {
    const lines = (await this.#catFile('--batch-check', ids)).toString().split('\n');
    return new Map(ids.map((id, index) => [id, parseSize(lines[index] ?? '')]));
  }

  /** Like `sizes`, without the objects that the repository lacks. */
  async availableSizes(ids: readonly string[]): Promise<Map<string, number>> {
    const listing = (await this.#catFile('--batch-check', ids)).toString();
    return new Map([...listing.matchAll(/^(\w+) blob (\d+)$/gm)].map(([, id = '', size]) => [id, Number(size)]));
  }

  async blobs(ids: readonly string[]): Promise<Map<string, Buffer>> {
    const output = await this.#catFile('--batch', ids);
    const blobs = new Map<string, Buffer>();
    let offset = 0;
    for (const id of ids) {
      const start = output.indexOf('\n', offset) + 1;
      const end = start + parseSize(output.toString('latin1', offset, start - 1));
      blobs.set(id, output.subarray(start, end));
      offset = end + 1;
    }
    return blobs;
  }

  /** A blob's text, or undefined when it is over `maxBytes`. */
  async text(id: string, maxBytes: number): Promise<string | undefined> {
    if (((await this.sizes([id])).get(id) ?? 0) > maxBytes) return undefined;
    return decodeText((await this.blobs([id])).get(id) as Buffer);
  }

  async #catFile(mode: string, ids: readonly string[]): Promise<Buffer> {
    return ids.length ? this.git(['cat-file', mode, '--buffer'], { input: `${ids.join('\n')}\n` }) : Buffer.alloc(0);
  }
}

function parseSize(header: string): number {
  const [id, , size] = header.split(' ');
  if (size === undefined)
    throw new UserError(`The object ${id} is missing from the repository. Fetch the full history and run again.`);
  return Number(size);
}
