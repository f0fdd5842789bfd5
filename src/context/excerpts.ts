import { headingSize, lineSize } from '../diff/file-slice.js';
import { isNotebook } from '../diff/notebooks.js';
import { cached, sum } from '../util/collections.js';
import { shorten } from '../util/text.js';

/** A line of the head commit, with credentials masked. */
export interface CodeLine {
  path: string;
  number: number;
  text: string;
  /** Why its file is shown, such as "defines total". */
  reason?: string;
}

/** The lines of one file that a message shows beside the diff, in order. */
export interface Excerpt {
  path: string;
  reasons: string[];
  lines: CodeLine[];
}

/** The answer to one thing that a model asks for. */
export interface Lookup {
  /** Most useful first, since the room may end at any line. */
  lines: Iterable<CodeLine>;
  note?: string;
}

export const NOT_FOUND: Lookup = { lines: [], note: 'not found' };

/** The line numbers that a conversation has shown, by path. */
export type ShownLines = ReadonlyMap<string, ReadonlySet<number>>;

const MAX_LINE_CHARS = 400;
const MAX_REASONS = 4;
// The mark for left-out lines, with its line break.
const GAP_CHARS = 2;

/** The lines from `first` to `last`, as far as the file has them. */
export function* linesIn(
  file: { path: string; lines: readonly string[] },
  first: number,
  last: number,
  reason?: string,
): Generator<CodeLine> {
  for (let number = Math.max(1, first); number <= Math.min(last, file.lines.length); number++) {
    const text = file.lines[number - 1] ?? '';
    // A notebook has a blank line in the place of each line of output.
    if (isNotebook(file.path) && !text.trim()) continue;
    yield { path: file.path, number, text: shorten(text, MAX_LINE_CHARS), reason };
  }
}

/** Collects the code for one message. A line that the conversation already shows is left out, and costs nothing. */
export class ExcerptSet {
  /** Characters in the prompt. */
  size = 0;
  readonly #files = new Map<string, { reasons: Set<string>; lines: Map<number, CodeLine> }>();

  constructor(private readonly earlier: ShownLines) {}

  /** Adds all of the lines if the set then stays within `limit`, and otherwise none. */
  add(lines: Iterable<CodeLine>, limit: number): boolean {
    const unseen = [...lines].filter(({ path, number }) => !this.#shows(path, number));
    const fresh = [...new Map(unseen.map((line) => [line.number, line])).values()];
    const [first] = fresh;
    if (!first) return true;
    const known = this.#files.get(first.path);
    const heading = known ? 0 : headingSize(first);
    const reason = first.reason && !known?.reasons.has(first.reason) ? first.reason.length + 2 : 0;
    const gap = known?.lines.has(first.number - 1) ? 0 : GAP_CHARS;
    const cost = heading + reason + gap + sum(fresh, lineSize);
    if (this.size + cost > limit) return false;

    const file = cached(this.#files, first.path, () => ({ reasons: new Set<string>(), lines: new Map() }));
    for (const line of fresh) file.lines.set(line.number, line);
    if (first.reason) file.reasons.add(first.reason);
    this.size += cost;
    return true;
  }

  excerpts(): Excerpt[] {
    return [...this.#files].map(([path, { reasons, lines }]) => ({
      path,
      reasons: [...reasons].slice(0, MAX_REASONS),
      lines: [...lines.values()].sort((a, b) => a.number - b.number),
    }));
  }

  /** What the conversation shows once this message is added. */
  shown(): ShownLines {
    const all = new Map(this.earlier);
    for (const [path, { lines }] of this.#files) all.set(path, new Set([...(all.get(path) ?? []), ...lines.keys()]));
    return all;
  }

  #shows(path: string, number: number): boolean {
    return Boolean(this.earlier.get(path)?.has(number) || this.#files.get(path)?.lines.has(number));
  }
}
