// Models miscount lines but copy code well, so the quote decides where a finding goes.
import type { ChangedFile } from '../diff/changes.js';
import type { HeadFiles } from '../diff/head-files.js';
import { type DiffLine, unchangedLines } from '../diff/hunks.js';
import { cached, least } from '../util/collections.js';
import { parseJson } from '../util/json.js';
import type { Redactor } from '../util/redactor.js';
import type { Anchor, RawFinding } from './finding.js';
import { isTelling, QuotableText, type QuoteMatch, quoteForms, SHORTEST_PIECE } from './quotes.js';

/** `exact` when the quote is all of the anchored lines. */
export type AnchorMatch = Anchor & { exact: boolean };

export class AnchorResolver {
  readonly #files: Map<string, ChangedFile>;
  readonly #texts = new Map<string, QuotableText[]>();

  constructor(
    files: readonly ChangedFile[],
    private readonly headFiles: HeadFiles,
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
  async find(raw: RawFinding, shown: readonly string[]): Promise<AnchorMatch | undefined> {
    const path = this.#resolve(raw.path, shown);
    const forms = quoteForms(raw.quote);
    if (!forms.length) return path === undefined ? undefined : this.#byNumber(path, raw.line);
    const [own, others] = [path === undefined ? [] : [path], shown.filter((other) => other !== path)];
    const first = await this.#search(own, forms, raw.line);
    if (first[0]) return first[0];
    // A model may name the wrong file; code that stands in only one of the others still tells which it meant.
    const elsewhere = await this.#search(others, forms, raw.line);
    if (elsewhere.length === 1) return elsewhere[0];
    // Or it may garble one line of several.
    const lines = (forms.at(-1) ?? []).filter((line) => line.length >= 2 * SHORTEST_PIECE).map((line) => [line]);
    const [partial] = await this.#search(own, lines, raw.line);
    return partial && { ...partial, exact: false };
  }

  #resolve(typed: string, shown: readonly string[]): string | undefined {
    const bare = String(parseJson(typed) ?? typed)
      .trim()
      .replace(/^`|`$|:\d+(-\d+)?$/g, '');
    const spellings = [typed, bare, bare.replaceAll('\\', '/').replace(/^(\.|[ab])?\//, '')];
    const known =
      spellings.find((path) => shown.includes(path)) ??
      spellings.find((path) => this.#files.has(path) || this.headFiles.tree.has(path));
    if (known !== undefined) return this.#files.get(known)?.path ?? known;
    const endings = shown.filter((path) => path.endsWith(`/${spellings.at(-1)}`));
    return endings.length === 1 ? endings[0] : undefined;
  }

  #byNumber(path: string, number: number | undefined): AnchorMatch | undefined {
    const line = this.#files
      .get(path)
      ?.hunks.flat()
      .findLast((other) => other.number === number && other.sign !== ' ' && isTelling(other.text));
    return line && { ...anchorOf(path, [line], true), exact: false };
  }

  /** The best match in each of the files. */
  async #search(paths: readonly string[], forms: string[][], hint = 0): Promise<AnchorMatch[]> {
    const found: AnchorMatch[] = [];
    for (const path of paths) {
      const hunks = this.#files.get(path)?.hunks ?? [];
      const runsWithout = (sign: string): QuoteMatch[] => {
        const sides = (): DiffLine[][] => hunks.map((hunk) => hunk.filter((line) => line.sign !== sign));
        return this.#runs(sign + path, sides, forms);
      };
      const removed = runsWithout('+').filter((run) => run.lines.some(({ sign }) => sign === '-'));
      const inDiff = new Set([...runsWithout('-'), ...removed]);
      // The head's own lines are read only when the diff has no match, or the line number points outside it.
      const pointsOutside = hint > 0 && !hunks.some((hunk) => hunk.some(({ number }) => number === hint));
      const head = inDiff.size && !pointsOutside ? undefined : await this.headFiles.lines(path);
      const outside = head ? this.#runs(` ${path}`, () => [unchangedLines(head)], forms) : [];
      const best = least([...inDiff, ...outside], (run) => misfit(run, hint, inDiff.has(run)));
      if (best) found.push({ ...anchorOf(path, best.lines, inDiff.has(best)), exact: best.exact });
    }
    return found;
  }

  #runs(id: string, blocks: () => DiffLine[][], forms: string[][]): QuoteMatch[] {
    const texts = cached(this.#texts, id, () => blocks().map((lines) => new QuotableText(lines, this.redactor)));
    return texts.flatMap((text) => forms.flatMap((form) => text.find(form)));
  }
}

/** Nearer the line number is better, and so is a changed line. One outside the diff wins only by the exact number. */
function misfit({ lines, exact }: QuoteMatch, hint: number, inDiff: boolean): number {
  const distance = hint && Math.min(...lines.map(({ number }) => Math.abs(number - hint)));
  const unchanged = lines.some(({ sign }) => sign === '+') ? 0 : lines.some(({ sign }) => sign === '-') ? 0.5 : 2;
  return distance + unchanged + (exact ? 0 : 1) + (inDiff || !distance ? 0 : 1e6);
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
