// Code as the model sees it. Every line starts with its number, so no line can pass for one of our headings.
import type { Excerpt } from '../context/excerpts.js';
import type { ChangedFile } from '../diff/changes.js';
import type { FileSlice } from '../diff/file-slice.js';
import type { DiffLine, Hunk } from '../diff/hunks.js';
import { SYMLINK } from '../git/raw-diff.js';
import { groupBy, sum } from '../util/collections.js';
import { displayPath } from '../util/text.js';

/** Hunks of a file, or parts of them. */
export type ShownChange = Pick<FileSlice, 'file' | 'hunks'>;

export function describeChange(file: ChangedFile): string {
  if (!file.after) return 'deleted';
  if (file.previousPath !== undefined) return `renamed from ${displayPath(file.previousPath)}`;
  return file.before ? 'modified' : 'added';
}

/** Each file's changes, with the excerpt of the same file set in place around them. */
export function formatChanges(changes: readonly ShownChange[], excerpts: readonly Excerpt[]): string {
  const sections = [...groupBy(changes, ({ file }) => file)].map(([file, own]) => {
    const hunks = own.flatMap((change) => change.hunks);
    const lineCount = (all: readonly Hunk[]): number => sum(all, (hunk) => hunk.length);
    const notes = [
      describeChange(file),
      file.after?.mode === SYMLINK && 'a symbolic link to the path shown',
      lineCount(hunks) < lineCount(file.hunks) && 'part of its changes',
      file.danglingNames && `no longer provides ${file.danglingNames.join(', ')}`,
    ];
    const around = excerpts.find(({ path }) => path === file.path);
    return `### ${displayPath(file.path)} (${notes.filter(Boolean).join('; ')})\n${formatBlocks([...hunks, ...toBlocks(around)])}`;
  });
  return sections.join('\n\n');
}

export function formatExcerpts(excerpts: readonly Excerpt[]): string {
  const heading = ({ path, reasons }: Excerpt): string =>
    `### ${displayPath(path)}${reasons.length ? ` (${reasons.join('; ')})` : ''}`;
  return excerpts.map((excerpt) => `${heading(excerpt)}\n${formatBlocks(toBlocks(excerpt))}`).join('\n\n');
}

function toBlocks(excerpt: Excerpt | undefined): Hunk[] {
  return excerpt?.lines.map(({ number, text }): Hunk => [{ number, text, sign: ' ' }]) ?? [];
}

function formatBlocks(blocks: readonly Hunk[]): string {
  const isAtHead = (line: DiffLine): boolean => line.sign !== '-';
  const start = (block: Hunk): number => (block.find(isAtHead) ?? block[0])?.number ?? 0;
  const rows: string[] = [];
  let next = 1;
  for (const block of blocks.toSorted((a, b) => start(a) - start(b))) {
    if (start(block) > next) rows.push('⋮');
    for (const { number, sign, text } of block) rows.push(`${number} ${sign} ${text}`.trimEnd());
    next = (block.findLast(isAtHead)?.number ?? next - 1) + 1;
  }
  return rows.join('\n');
}
