import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import parseDiff from 'parse-diff';
import type { Repository } from '../git/repository.js';
import { LIMITS } from '../util/limits.js';
import { visible } from '../util/text.js';

/** A removed line carries its old number; the others carry their new one. */
export interface DiffLine {
  readonly sign: '+' | '-' | ' ';
  readonly number: number;
  readonly text: string;
}

export type Hunk = DiffLine[];

const SIGNS = { normal: ' ', add: '+', del: '-' } as const;

export interface BlobPair {
  before?: string;
  after?: string;
}

/** A line of a file as it is shown, quoted and compared everywhere. */
export function cleanLine(raw: string): string {
  return visible(raw.replace(/^\ufeff|\r$/g, ''));
}

/** A whole file as lines of a diff. */
export function unchangedLines(lines: readonly string[]): DiffLine[] {
  return lines.map((text, index) => ({ sign: ' ', number: index + 1, text }));
}

/**
 * The hunks between each pair of blobs. The blobs are put into two temporary trees with numbers as names, so that
 * unusual paths, type changes and a pull request's own .gitattributes cannot affect the patch.
 */
export async function readHunks(repository: Repository, pairs: readonly BlobPair[]): Promise<Hunk[][]> {
  const hunks: Hunk[][] = pairs.map(() => []);
  if (!pairs.length) return hunks;
  const env = {
    GIT_OBJECT_DIRECTORY: await mkdtemp(join(repository.scratch, 'trees-')),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(repository.objects),
  };
  const listing = (side: keyof BlobPair): string =>
    pairs.map((pair, index) => (pair[side] ? `100644 blob ${pair[side]}\t${index}\n` : '')).join('');
  const trees = await repository.git(['mktree', '--batch', '--missing'], {
    env,
    input: `${listing('before')}\n${listing('after')}\n`,
  });
  const flags = ['-p', '-U3', '--text', '--no-renames', '--no-ext-diff', '--no-textconv', '--no-color'];
  const patch = await repository.git(['diff-tree', ...flags, ...trees.toString().trim().split('\n')], {
    env,
    maxBytes: LIMITS.diffBytes,
  });

  // Parse one file at a time, so that the parser's objects can be freed.
  for (let start = 0; start < patch.length; ) {
    const end = patch.indexOf('\ndiff --git a/', start) + 1 || patch.length;
    const section = patch.toString('utf8', start, end);
    hunks[Number.parseInt(section.slice('diff --git a/'.length), 10)] = parseSection(section);
    start = end;
  }
  return hunks;
}

function parseSection(section: string): Hunk[] {
  return (parseDiff(section)[0]?.chunks ?? []).map((chunk) =>
    chunk.changes
      .filter((change) => !change.content.startsWith('\\'))
      .map((change) => ({
        sign: SIGNS[change.type],
        number: change.type === 'normal' ? change.ln2 : change.ln,
        text: cleanLine(change.content.slice(1)),
      })),
  );
}
