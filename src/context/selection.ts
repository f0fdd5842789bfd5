import { headingSize, lineSize } from '../diff/file-slice.js';
import { cached, sum } from '../util/collections.js';
import { shorten } from '../util/text.js';
import type { Snippet } from './snippets.js';

/** The lines of one file that a request shows beside its diff, in order. */
export interface Excerpt {
  path: string;
  reasons: string[];
  lines: { number: number; text: string }[];
}

const LONGEST_LINE = 300;
const MOST_REASONS = 4;

/** Context being chosen. A line costs nothing when the request already shows it. */
export class ContextSelection {
  size = 0;
  readonly #files = new Map<string, { reasons: Set<string>; lines: Map<number, string> }>();

  constructor(
    private readonly headFiles: ReadonlyMap<string, readonly string[] | undefined>,
    private readonly inDiff: ReadonlyMap<string, ReadonlySet<number>>,
  ) {}

  shows(path: string, line: number): boolean {
    return Boolean(this.inDiff.get(path)?.has(line) || this.#files.get(path)?.lines.has(line));
  }

  cost(passage: Snippet): number {
    const fresh = this.#fresh(passage);
    const heading = this.#files.has(passage.path) ? 0 : headingSize(passage);
    return fresh.length && heading + (passage.why?.length ?? 0) + 4 + sum(fresh, lineSize);
  }

  /** Takes the passage if the whole selection then stays within `limit`. */
  offer(passage: Snippet, limit: number): boolean {
    const cost = this.cost(passage);
    if (!cost) return true;
    if (this.size + cost > limit) return false;
    const fresh = this.#fresh(passage);
    const file = cached(this.#files, passage.path, () => ({ reasons: new Set<string>(), lines: new Map() }));
    for (const { number, text } of fresh) file.lines.set(number, text);
    if (passage.why) file.reasons.add(passage.why);
    this.size += cost;
    return true;
  }

  excerpts(): Excerpt[] {
    return [...this.#files].map(([path, { reasons, lines }]) => ({
      path,
      reasons: [...reasons].slice(0, MOST_REASONS),
      lines: [...lines].sort(([a], [b]) => a - b).map(([number, text]) => ({ number, text })),
    }));
  }

  #fresh({ path, lines }: Snippet): Excerpt['lines'] {
    const source = this.headFiles.get(path) ?? [];
    const fresh = lines.filter((number) => number <= source.length && !this.shows(path, number));
    return fresh.map((number) => ({ number, text: shorten(source[number - 1] ?? '', LONGEST_LINE) }));
  }
}
