import type { Codebase } from '../context/codebase.js';
import { findDefinitions, searchSymbol } from '../context/definitions.js';
import { findPaths } from '../context/file-lookup.js';
import { definedName, namesCalledIn, namesIn } from '../context/names.js';
import { enclosing } from '../context/outline.js';
import type { Hunk } from '../diff/hunks.js';
import { cached } from '../util/collections.js';
import { digest } from '../util/hash.js';
import { squeeze } from '../util/text.js';
import type { CheckTarget } from './check-evidence.js';

const MAX_NAMES = 8;
// Lines on each side that stand in for the function of a line that has none.
const LINES_AROUND = 8;

/** Hashes the code that a finding depends on, so that a later run can tell whether to check it again. */
export class EvidenceHasher {
  readonly #definitions = new Map<string, Promise<string[]>>();
  readonly #mentions = new Map<string, string[]>();

  constructor(private readonly codebase: Codebase) {}

  /**
   * Covers its function, the definitions that it calls or cites, and the pull request's changes to its callers and to
   * the files that it cites. Moving any of this code leaves the hash as it is.
   */
  async hash({ path, side, startLine, line, code, evidence = [] }: CheckTarget): Promise<string> {
    const { codebase } = this;
    const { lines = [], definitions = [] } = (await codebase.outline(path, [startLine], false)) ?? {};
    // A removed line has no place at the head, so all of its file's changes count.
    const around = side === 'RIGHT' ? enclosing(definitions, startLine) : undefined;
    const { start = startLine - LINES_AROUND, end = line + LINES_AROUND } = around ?? {};
    const own = side === 'RIGHT' ? hashLines(lines.slice(Math.max(0, start - 1), end)) : this.#changesOf(path);

    const citedFiles = evidence.flatMap((item) => findPaths(codebase, item.replace(/[:#].*/s, ''), path)[0] ?? []);
    const citedNames = evidence.flatMap((item) => /^[\w.]*?(\w+)$/.exec(item)?.[1] ?? []);
    const names = [...new Set([...citedNames, ...code.flatMap(namesCalledIn)])].slice(0, MAX_NAMES);
    const parts = [
      own,
      citedFiles.filter((cited) => cited !== path).map((cited) => this.#changesOf(cited)),
      await Promise.all(names.map((name) => this.#definitionsOf(name, path))),
      around?.name ? this.#changesMentioning(around.name) : [],
    ];
    return digest(parts.flat(2).sort(), 10);
  }

  #changesOf(path: string): string[] {
    return this.codebase.changed.get(path)?.hunks.map(hashChanges) ?? [];
  }

  #definitionsOf(name: string, from: string): Promise<string[]> {
    return cached(this.#definitions, `${name} ${from}`, async () => {
      const found = await findDefinitions(this.codebase, { name }, await searchSymbol(this.codebase, { name }, from));
      return found.map(({ lines, first, last }) => hashLines(lines.slice(first - 1, last)));
    });
  }

  /** The changed lines near each call of a function. */
  #changesMentioning(name: string): string[] {
    return cached(this.#mentions, name, () =>
      [...this.codebase.changed.values()].flatMap(({ hunks }) =>
        hunks.flatMap((hunk) =>
          hunk.flatMap(({ text }, at) => {
            const isUse = text.includes(name) && namesIn(text).includes(name) && definedName(text) !== name;
            return isUse ? hashChanges(hunk.slice(Math.max(0, at - LINES_AROUND), at + LINES_AROUND)) : [];
          }),
        ),
      ),
    );
  }
}

function hashLines(lines: readonly string[]): string {
  return digest(lines.map(squeeze).filter(Boolean), 10);
}

function hashChanges(hunk: Hunk): string {
  return hashLines(hunk.flatMap(({ sign, text }) => (sign === ' ' ? [] : sign + text)));
}
