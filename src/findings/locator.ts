// Finds a finding's lines again after the code around them has changed.
import type { ChangedFile } from '../diff/changes.js';
import type { HeadFiles } from '../diff/head-files.js';
import { type DiffLine, unchangedLines } from '../diff/hunks.js';
import { cached, least } from '../util/collections.js';
import { digest } from '../util/hash.js';
import { squeeze } from '../util/text.js';
import type { Anchor } from './finding.js';
import type { Fingerprint, Location, TrackedFinding } from './tracked-finding.js';

interface Row extends DiffLine {
  hash: string;
}

const MAX_FINGERPRINT_LINES = 8;
const NEIGHBOURS = 2;
const REPLACEMENT_LINES = 4;

/** Reads the files that these findings are in, under their old and new names, and returns a locator for them. */
export async function loadLocator(
  files: readonly ChangedFile[],
  headFiles: HeadFiles,
  findings: readonly { path: string }[],
): Promise<FindingLocator> {
  const paths = new Set(findings.map(({ path }) => path));
  const renamed = files.filter((file) => paths.has(file.previousPath ?? '')).map(({ path }) => path);
  return new FindingLocator(files, await headFiles.linesOf([...paths, ...renamed]));
}

export class FindingLocator {
  readonly #files: Map<string, ChangedFile>;
  readonly #rows = new Map<string, Row[]>();

  /** `heads` holds the lines, at the head, of every file that is asked about. */
  constructor(
    files: readonly ChangedFile[],
    private readonly heads: ReadonlyMap<string, readonly string[] | undefined>,
  ) {
    this.#files = new Map(files.map((file) => [file.path, file]));
  }

  fingerprint({ path, side, startLine, line }: Anchor): Fingerprint {
    const rows = this.#rowsOf(path, side);
    const own = (row: Row): boolean =>
      (row.sign === '-') === (side === 'LEFT') && row.number >= startLine && row.number <= line;
    const first = Math.max(0, rows.findIndex(own));
    const lines = rows
      .filter(own)
      .slice(0, MAX_FINGERPRINT_LINES)
      .map(({ hash }) => hash);
    return { lines, copies: occurrences(rows, lines, side).length, ...surroundings(rows, first, lines.length, side) };
  }

  /** Undefined when the finding's own lines are gone. */
  locate(tracked: TrackedFinding): Location | undefined {
    const renamed = [...this.#files.values()].find((file) => file.previousPath === tracked.path)?.path;
    const inSameFile =
      this.#find(tracked, tracked.path, 0) ?? (renamed === undefined ? undefined : this.#find(tracked, renamed, 0));
    if (inSameFile) return inSameFile;
    // Git does not report the rename of a file that this pull request added, or code moved between files.
    const neighboursNeeded = this.heads.get(tracked.path) ? 2 : 1;
    for (const { path, hunks } of this.#files.values()) {
      const moved =
        hunks.length && path !== tracked.path && tracked.side === 'RIGHT'
          ? this.#find(tracked, path, neighboursNeeded, true)
          : undefined;
      if (moved) return moved;
    }
    return undefined;
  }

  #find(
    { print, side, line }: TrackedFinding,
    path: string,
    neighboursNeeded: number,
    amongAdded = false,
  ): Location | undefined {
    const hunks = this.#files.get(path)?.hunks ?? [];
    const rows = amongAdded
      ? cached(this.#rows, `added ${path}`, () => hashed(hunks.flat().filter(({ sign }) => sign !== '-')))
      : this.#rowsOf(path, side);
    const found = occurrences(rows, print.lines, side).filter((at) => !amongAdded || rows[at]?.sign === '+');
    // If one of several copies is gone, only the neighbouring lines can tell whether it was this one.
    const needed = found.length < print.copies && !amongAdded ? 2 : neighboursNeeded;
    const matches = found.map((at) => {
      const around = surroundings(rows, at, print.lines.length, side);
      const neighbours = Number(around.above === print.above) + Number(around.below === print.below);
      return { own: rows.slice(at, at + print.lines.length), around, neighbours };
    });
    const best = least(
      matches.filter(({ neighbours }) => neighbours >= needed),
      ({ own, neighbours }) => Math.abs((own.at(-1)?.number ?? 0) - line) - 1e7 * neighbours,
    );
    const first = best?.own[0];
    const last = best?.own.at(-1);
    if (!best || !first || !last) return undefined;
    const holds = (hunk: DiffLine[], { number }: Row): boolean =>
      hunk.some((other) => other.number === number && (other.sign === '-') === (side === 'LEFT'));
    const inDiff = hunks.some((hunk) => holds(hunk, first) && holds(hunk, last));
    const code =
      (side === 'RIGHT' && this.heads.get(path)?.slice(first.number - 1, last.number)) ||
      best.own.map(({ text }) => text);
    return {
      path,
      side,
      startLine: first.number,
      line: last.number,
      code,
      inDiff,
      intact: best.around.replacement === print.replacement,
    };
  }

  #rowsOf(path: string, side: Anchor['side']): Row[] {
    return cached(this.#rows, `${side} ${path}`, () => {
      const head = this.heads.get(path);
      const inDiff = this.#files.get(path)?.hunks.flat() ?? [];
      return hashed(side === 'LEFT' ? inDiff : head ? unchangedLines(head) : inDiff.filter(({ sign }) => sign !== '-'));
    });
  }
}

function hashed(lines: readonly DiffLine[]): Row[] {
  return lines.flatMap((line) => (line.text.trim() ? { ...line, hash: digest(squeeze(line.text), 6) } : []));
}

function occurrences(rows: readonly Row[], hashes: readonly string[], side: Anchor['side']): number[] {
  const holds = (row: Row | undefined, hash: string): boolean =>
    row?.hash === hash && (row.sign === '-') === (side === 'LEFT');
  return hashes.length
    ? rows.flatMap((_, at) => (hashes.every((hash, offset) => holds(rows[at + offset], hash)) ? at : []))
    : [];
}

function surroundings(
  rows: readonly Row[],
  at: number,
  length: number,
  side: Anchor['side'],
): Omit<Fingerprint, 'lines' | 'copies'> {
  const slice = (from: number, to: number): Row[] => rows.slice(Math.max(0, from), to);
  const joined = (some: Row[]): string =>
    digest(
      some.map(({ hash }) => hash),
      6,
    );
  const near = slice(at - REPLACEMENT_LINES, at + length + REPLACEMENT_LINES);
  return {
    above: joined(slice(at - NEIGHBOURS, at)),
    below: joined(slice(at + length, at + length + NEIGHBOURS)),
    replacement: side === 'LEFT' ? joined(near.filter(({ sign }) => sign === '+')) : undefined,
  };
}
