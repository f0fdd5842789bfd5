const PREFIX_LENGTH = 4;

/** Finds any of many strings in a text, in time that barely grows with their number. Each needs four characters. */
export class StringSet {
  readonly #sorted: string[];
  readonly #prefixes: Set<string>;

  constructor(strings: Iterable<string>) {
    this.#sorted = [...strings].filter((string) => string.length >= PREFIX_LENGTH).sort();
    this.#prefixes = new Set(this.#sorted.map((string) => string.slice(0, PREFIX_LENGTH)));
  }

  /** The matches from left to right, without overlaps. The longest wins where several start together. */
  *findIn(text: string): Generator<{ index: number; match: string }> {
    for (let index = 0; index + PREFIX_LENGTH <= text.length; index++) {
      if (!this.#prefixes.has(text.slice(index, index + PREFIX_LENGTH))) continue;
      const match = this.#longestPrefixOf(text.slice(index));
      if (match === undefined) continue;
      yield { index, match };
      index += match.length - 1;
    }
  }

  // A prefix of the text sorts before it, and is also a prefix of every string that sorts between the two.
  #longestPrefixOf(text: string): string | undefined {
    for (let rest = text; rest.length >= PREFIX_LENGTH; ) {
      const before = this.#lastAtMost(rest);
      if (before === undefined || rest.startsWith(before)) return before;
      let shared = 0;
      while (rest[shared] === before[shared]) shared++;
      rest = rest.slice(0, shared);
    }
    return undefined;
  }

  #lastAtMost(text: string): string | undefined {
    let low = 0;
    let high = this.#sorted.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#sorted[middle] as string) <= text) low = middle + 1;
      else high = middle;
    }
    return this.#sorted[low - 1];
  }
}
