// Models miscount lines but copy code well, so the quote decides where a finding goes.
import type { ChangedFile } from '../diff/changes.js';
import { cleanLine, type DiffLine } from '../diff/hunks.js';
import type { Sources } from '../diff/sources.js';
import { parseJson } from '../support/json.js';
import { least } from '../support/lists.js';
import type { Redactor } from '../support/redactor.js';
import { squeeze } from '../support/text.js';
import type { Anchor, Claim } from './finding.js';

/** `exact` when the quote is all of the anchored lines. */
export type Match = Anchor & { exact: boolean };

interface Run {
  lines: DiffLine[];
  exact: boolean;
}

// A shorter piece of a line, or a line of brackets, could be found almost anywhere.
const SHORTEST_PIECE = 6;
const isTelling = (code: string): boolean => /[\p{L}\p{N}]/u.test(code);

export class Anchors {
  readonly #files: Map<string, ChangedFile>;

  constructor(
    files: readonly ChangedFile[],
    private readonly sources: Sources,
    private readonly redactor: Redactor,
  ) {
    this.#files = new Map(
      files.flatMap((file) => [
        [file.previousPath ?? file.path, file],
        [file.path, file],
      ]),
    );
  }

  /** `shown` holds the paths that the request showed. Undefined means that the quoted code does not exist. */
  async find(claim: Claim, shown: readonly string[]): Promise<Match | undefined> {
    const path = this.#resolve(claim.path, shown);
    const forms = quoteForms(claim.quote);
    if (!forms.length) return path === undefined ? undefined : this.#byNumber(path, claim.line);
    const [own, others] = [path === undefined ? [] : [path], shown.filter((other) => other !== path)];
    const first = await this.#search(own, forms, claim.line);
    if (first[0]) return first[0];
    // A model may name the wrong file; code that stands in only one of the others still tells which it meant.
    const elsewhere = await this.#search(others, forms, claim.line);
    if (elsewhere.length === 1) return elsewhere[0];
    // Or it may garble one line of several.
    const lines = (forms.at(-1) ?? []).filter((line) => line.length >= 2 * SHORTEST_PIECE).map((line) => [line]);
    const [partial] = await this.#search(own, lines, claim.line);
    return partial && { ...partial, exact: false };
  }

  #resolve(typed: string, shown: readonly string[]): string | undefined {
    const bare = String(parseJson(typed) ?? typed)
      .trim()
      .replace(/^`|`$|:\d+(-\d+)?$/g, '');
    const spellings = [typed, bare, bare.replaceAll('\\', '/').replace(/^(\.|[ab])?\//, '')];
    const known =
      spellings.find((path) => shown.includes(path)) ??
      spellings.find((path) => this.#files.has(path) || this.sources.tree.has(path));
    if (known !== undefined) return this.#files.get(known)?.path ?? known;
    const endings = shown.filter((path) => path.endsWith(`/${spellings.at(-1)}`));
    return endings.length === 1 ? endings[0] : undefined;
  }

  #byNumber(path: string, number: number | undefined): Match | undefined {
    const line = this.#files
      .get(path)
      ?.hunks.flat()
      .findLast((other) => other.number === number && other.sign !== ' ' && isTelling(other.text));
    return line && { ...anchorOf(path, [line], true), exact: false };
  }

  /** The best match in each of the files. */
  async #search(paths: readonly string[], forms: string[][], hint = 0): Promise<Match[]> {
    const found: Match[] = [];
    for (const path of paths) {
      const hunks = this.#files.get(path)?.hunks ?? [];
      const without = (sign: string): Run[] =>
        hunks.flatMap((hunk) =>
          this.#runs(
            hunk.filter((line) => line.sign !== sign),
            forms,
          ),
        );
      const removed = without('+').filter((run) => run.lines.some(({ sign }) => sign === '-'));
      const inDiff = [...without('-'), ...removed].map((run) => ({ ...run, inDiff: true }));
      // The head's own lines are read only when the diff has no match, or the line number points outside it.
      const pointsOutside = hint > 0 && !hunks.some((hunk) => hunk.some(({ number }) => number === hint));
      const head = inDiff.length && !pointsOutside ? [] : ((await this.sources.lines(path)) ?? []);
      const outside = this.#runs(
        head.map((text, index): DiffLine => ({ sign: ' ', number: index + 1, text })),
        forms,
      ).map((run) => ({ ...run, inDiff: false }));
      const best = least([...inDiff, ...outside], ({ lines, exact, inDiff }) => {
        const distance = hint && Math.min(...lines.map(({ number }) => Math.abs(number - hint)));
        const changed = lines.some(({ sign }) => sign === '+') ? 0 : lines.some(({ sign }) => sign === '-') ? 0.5 : 2;
        return distance + changed + (exact ? 0 : 1) + (inDiff || !distance ? 0 : 1e6);
      });
      if (best) found.push({ ...anchorOf(path, best.lines, best.inDiff), exact: best.exact });
    }
    return found;
  }

  /** Every stretch of `lines` that holds a form of the quote, blank lines aside. */
  #runs(lines: readonly DiffLine[], forms: string[][]): Run[] {
    const rows = lines.flatMap((line, at) =>
      line.text.trim() ? { at, code: squeeze(this.redactor.redact(line.text)) } : [],
    );
    return forms.flatMap((quote) =>
      rows.flatMap(({ at }, index) => {
        const holds = (piece: string, offset: number): boolean => {
          const code = rows[index + offset]?.code;
          return (
            code === piece || ((quote.length > 1 || piece.length >= SHORTEST_PIECE) && code?.includes(piece) === true)
          );
        };
        if (!quote.every(holds)) return [];
        const exact = quote.every((piece, offset) => rows[index + offset]?.code === piece);
        return { lines: lines.slice(at, (rows[index + quote.length - 1]?.at ?? at) + 1), exact };
      }),
    );
  }
}

/** The quote as given, and without the fences, numbers, signs and ellipses that models copy along or add. */
function quoteForms(quote: string): string[][] {
  const given = quote.split('\n').map(cleanLine);
  const stripped = given
    .filter((line) => !/^\s*(```|⋮)/.test(line))
    .map((line) => line.replace(/^\s*(\d+(\s|[:|]|$)\s*)?([+-](\s|$)|\+)?/, '').replace(/^`|`$|(\.\.\.|…)\s*$/g, ''));
  const forms = [given, stripped]
    .map((lines) => lines.map(squeeze).filter(Boolean))
    .filter((lines) => lines.some(isTelling));
  return forms[0]?.join() === forms[1]?.join() ? forms.slice(0, 1) : forms;
}

/** A stretch that holds removed lines is anchored on the first run of those, since only they have old numbers. */
export function anchorOf(path: string, stretch: readonly DiffLine[], inDiff: boolean): Anchor {
  const removed = stretch.filter(({ sign }) => sign === '-');
  const lines = removed.length ? removed.filter(({ number }, index) => number - index === removed[0]?.number) : stretch;
  return {
    path,
    side: removed.length ? 'LEFT' : 'RIGHT',
    startLine: lines[0]?.number ?? 1,
    line: lines.at(-1)?.number ?? 1,
    code: lines.map(({ text }) => text),
    inDiff,
  };
}
