import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Repository } from '../git/repository.js';
import { UserError } from '../util/errors.js';
import { LIMITS } from '../util/limits.js';
import { countLines, grouped } from '../util/text.js';
import { type Hunk, parseHunks } from './hunks.js';

export interface BlobPair {
  before?: string;
  after?: string;
}

const PATCH_FLAGS = ['-p', '-U3', '--text', '--no-renames', '--no-ext-diff', '--no-textconv', '--no-color'];
const SECTION_START = 'diff --git a/';

/** Diffs blobs. What it has to write goes into a temporary object folder, so the repository stays as it is. */
export class BlobDiffer {
  private constructor(
    private readonly repository: Repository,
    private readonly env: Record<string, string>,
  ) {}

  static async create(repository: Repository): Promise<BlobDiffer> {
    return new BlobDiffer(repository, {
      GIT_OBJECT_DIRECTORY: await mkdtemp(join(repository.scratch, 'objects-')),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(repository.objects),
    });
  }

  /** Stores a text as a blob that `diff` can use, and returns its id. */
  async store(text: string): Promise<string> {
    const output = await this.repository.git(['hash-object', '-w', '--stdin'], { env: this.env, input: text });
    return output.toString().trim();
  }

  /**
   * The hunks of each pair. The blobs are put into two trees with numbers as names, so that unusual paths, type
   * changes and a pull request's own .gitattributes cannot affect the patch.
   */
  async diff(pairs: readonly BlobPair[]): Promise<Hunk[][]> {
    const { repository, env } = this;
    const hunks: Hunk[][] = pairs.map(() => []);
    if (!pairs.length) return hunks;
    const listing = (side: keyof BlobPair): string =>
      pairs.map((pair, index) => (pair[side] ? `100644 blob ${pair[side]}\t${index}\n` : '')).join('');
    const input = `${listing('before')}\n${listing('after')}\n`;
    const trees = (await repository.git(['mktree', '--batch', '--missing'], { env, input }))
      .toString()
      .trim()
      .split('\n');
    const patch = await repository.git(['diff-tree', ...PATCH_FLAGS, ...trees], { env, maxBytes: LIMITS.diffBytes });
    if (countLines(patch) > LIMITS.diffLines) {
      const limit = grouped(LIMITS.diffLines);
      throw new UserError(`The diff has over ${limit} lines. Split the change, or exclude its largest files.`);
    }

    for (let start = 0; start < patch.length; ) {
      const end = patch.indexOf(`\n${SECTION_START}`, start) + 1 || patch.length;
      const section = patch.toString('utf8', start, end);
      hunks[Number.parseInt(section.slice(SECTION_START.length), 10)] = parseHunks(section);
      start = end;
    }
    return hunks;
  }
}
