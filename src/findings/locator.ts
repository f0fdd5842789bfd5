// Finds a finding's lines again after the code around them has changed.
import type { ChangedFile } from '../diff/changes.js';
import type { HeadFiles } from '../diff/head-files.js';
import { type DiffLine, unchangedLines } from '../diff/hunks.js';
import { cached, least } from '../util/collections.js';
import type { Anchor } from './finding.js';
import { hashed, occurrences, type Row, surroundings } from './fingerprint.js';
import type { Fingerprint, LineRange, Location, TrackedFinding } from './tracked-finding.js';

const MAX_FINGERPRINT_LINES = 8;
// How much longer a finding's lines may have become and still count as edited in place.
const MAX_GROWTH = 10;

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
  readonly #renames: Map<string | undefined, string>;
  readonly #neighbours = new Map<string, Pick<Fingerprint, 'above' | 'below'>[]>();
  readonly #rows = new Map<string, Row[]>();

  /** `heads` holds the lines, at the head, of every file that is asked about. */
  constructor(
    files: readonly ChangedFile[],
    private readonly heads: ReadonlyMap<string, readonly string[] | undefined>,
  ) {
    this.#files = new Map(files.map((file) => [file.path, file]));
    this.#renames = new Map(files.map((file) => [file.previousPath, file.path]));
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
    const renamed = this.#renames.get(tracked.path);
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

  /** The changed file that is, or was renamed from, this path. */
  changedFile(path: string): ChangedFile | undefined {
    return this.#files.get(path) ?? this.#files.get(this.#renames.get(path) ?? '');
  }

  /** For a finding whose lines are gone: the lines between its old neighbours, or next to the one that is left. */
  locateEdited({ path: oldPath, side, line, print }: TrackedFinding): LineRange | undefined {
    if (side === 'LEFT') return undefined;
    const path = this.changedFile(oldPath)?.path ?? oldPath;
    const rows = this.#rowsOf(path, side);
    const neighbours = this.#neighboursIn(path);
    const nearest = (matches: (at: number) => boolean): number | undefined =>
      least([...rows.keys()].filter(matches), (at) => Math.abs((rows[at]?.number ?? 0) - line));
    const first = nearest((at) => neighbours[at]?.above === print.above);
    const reach = print.lines.length + MAX_GROWTH;
    const follows = (at: number): boolean => first === undefined || (at >= first && at < first + reach);
    const last = nearest((at) => neighbours[at]?.below === print.below && follows(at));
    const from = first ?? (last === undefined ? undefined : Math.max(0, last - print.lines.length + 1));
    if (from === undefined) return undefined;
    const own = rows.slice(from, last === undefined ? from + print.lines.length : last + 1);
    return { path, side, startLine: own[0]?.number ?? line, line: own.at(-1)?.number ?? line };
  }

  /** Whether a file holds these lines at the head, or else their neighbours on both sides. */
  holds(path: string, print: Fingerprint): boolean {
    const rows = this.#rowsOf(path, 'RIGHT');
    if (occurrences(rows, print.lines, 'RIGHT').length) return true;
    const neighbours = this.#neighboursIn(path);
    return (
      neighbours.some(({ above }) => above === print.above) && neighbours.some(({ below }) => below === print.below)
    );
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

  #neighboursIn(path: string): Pick<Fingerprint, 'above' | 'below'>[] {
    const rows = this.#rowsOf(path, 'RIGHT');
    return cached(this.#neighbours, path, () => rows.map((_, at) => surroundings(rows, at, 1, 'RIGHT')));
  }

  #rowsOf(path: string, side: Anchor['side']): Row[] {
    return cached(this.#rows, `${side} ${path}`, () => {
      const head = this.heads.get(path);
      const inDiff = this.#files.get(path)?.hunks.flat() ?? [];
      return hashed(side === 'LEFT' ? inDiff : head ? unchangedLines(head) : inDiff.filter(({ sign }) => sign !== '-'));
    });
  }
}
