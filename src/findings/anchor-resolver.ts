// Models miscount lines but copy code well, so the quote decides where a finding goes.
import type { ChangedFile } from '../diff/changes.js';
import type { HeadFiles } from '../diff/head-files.js';
import { type DiffLine, unchangedLines } from '../diff/hunks.js';
import { cached, least } from '../util/collections.js';
import { parseJson } from '../util/json.js';
import type { Redactor } from '../util/redactor.js';
import type { Anchor, RawFinding } from './finding.js';
import { hasWordCharacters, MIN_FRAGMENT_CHARS, QuotableText, type QuoteMatch, quoteForms } from './quotes.js';

/** `exact` when the quote is all of the anchored lines. */
export type AnchorMatch = Anchor & { exact: boolean };

// In lines of distance from the line number that the model gave.
const SIGN_COSTS = { '+': 0, '-': 0.5, ' ': 2 };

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
    const path = this.#resolvePath(raw.path, shown);
    const forms = quoteForms(raw.quote);
    if (!forms.length) return path === undefined ? undefined : this.#byNumber(path, raw.line);
    const own = path === undefined ? [] : [path];
    const others = shown.filter((other) => other !== path);
    const first = await this.#search(own, forms, raw.line);
    if (first[0]) return first[0];
    // The model may have named the wrong file. Accept the quote if exactly one other file contains it.
    const elsewhere = await this.#search(others, forms, raw.line);
    if (elsewhere.length === 1) return elsewhere[0];
    // Or it may garble one line of several.
    const lines = (forms.at(-1) ?? []).filter((line) => line.length >= 2 * MIN_FRAGMENT_CHARS).map((line) => [line]);
    const [partial] = await this.#search(own, lines, raw.line);
    return partial && { ...partial, exact: false };
  }

  #resolvePath(given: string, shown: readonly string[]): string | undefined {
    // A path with odd characters is shown to the model as a JSON string.
    const unquoted = given.startsWith('"') ? parseJson(given) : undefined;
    const bare = (typeof unquoted === 'string' ? unquoted : given).trim().replace(/^`|`$|:\d+(-\d+)?$/g, '');
    const spellings = [given, bare, bare.replaceAll('\\', '/').replace(/^(\.|[ab])?\//, '')];
    const known =
      spellings.find((path) => shown.includes(path)) ??
      spellings.find((path) => this.#files.has(path) || this.headFiles.has(path));
    if (known !== undefined) return this.#files.get(known)?.path ?? known;
    const endings = shown.filter((path) => path.endsWith(`/${spellings.at(-1)}`));
    return endings.length === 1 ? endings[0] : undefined;
  }

  #byNumber(path: string, number: number | undefined): AnchorMatch | undefined {
    const line = this.#files
      .get(path)
      ?.hunks.flat()
      .findLast((other) => other.number === number && other.sign !== ' ' && hasWordCharacters(other.text));
    return line && { ...anchorOf(path, [line], this.#hasPatch(path)), exact: false };
  }

  /** The best match in each of the files. */
  async #search(paths: readonly string[], forms: string[][], lineHint = 0): Promise<AnchorMatch[]> {
    const found: AnchorMatch[] = [];
    for (const path of paths) {
      const hunks = this.#files.get(path)?.hunks ?? [];
      const matchesWithout = (sign: string): QuoteMatch[] => {
        const sides = (): DiffLine[][] => hunks.map((hunk) => hunk.filter((line) => line.sign !== sign));
        return this.#matches(sign + path, sides, forms);
      };
      const removed = matchesWithout('+').filter((match) => match.lines.some(({ sign }) => sign === '-'));
      const inDiff = new Set([...matchesWithout('-'), ...removed]);
      // The head's own lines are read only when the diff has no match, or the line number points outside it.
      const pointsOutside = lineHint > 0 && !hunks.some((hunk) => hunk.some(({ number }) => number === lineHint));
      const head = inDiff.size && !pointsOutside ? undefined : await this.headFiles.lines(path);
      const outside = head ? this.#matches(` ${path}`, () => [unchangedLines(head)], forms) : [];
      const best = least([...inDiff, ...outside], (match) => matchCost(match, lineHint, inDiff.has(match)));
      if (best)
        found.push({ ...anchorOf(path, best.lines, inDiff.has(best) && this.#hasPatch(path)), exact: best.exact });
    }
    return found;
  }

  #hasPatch(path: string): boolean {
    return !this.#files.get(path)?.isUtf16;
  }

  #matches(id: string, blocks: () => DiffLine[][], forms: string[][]): QuoteMatch[] {
    const texts = cached(this.#texts, id, () => blocks().map((lines) => new QuotableText(lines, this.redactor)));
    return texts.flatMap((text) => forms.flatMap((form) => text.find(form)));
  }
}

/** Lower is better: near the line number, and on a changed line. A match outside the diff needs the exact number. */
function matchCost({ lines, exact }: QuoteMatch, lineHint: number, inDiff: boolean): number {
  const distance = lineHint && Math.min(...lines.map(({ number }) => Math.abs(number - lineHint)));
  const signCost = Math.min(...lines.map(({ sign }) => SIGN_COSTS[sign]));
  return distance + signCost + (exact ? 0 : 1) + (inDiff || !distance ? 0 : 1e6);
}

/** A range with removed lines is anchored on the first block of them, since only they have old line numbers. */
export function anchorOf(path: string, range: readonly DiffLine[], inDiff: boolean): Anchor {
  const removed = range.filter(({ sign }) => sign === '-');
  const lines = removed.length ? removed.filter(({ number }, index) => number - index === removed[0]?.number) : range;
  return {
    path,
    side: removed.length ? 'LEFT' : 'RIGHT',
    startLine: lines[0]?.number ?? 1,
    line: lines.at(-1)?.number ?? 1,
    code: lines.map(({ text }) => text),
    inDiff,
  };
}
