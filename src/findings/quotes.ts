// Finds quoted code among lines, whatever its spacing.
import { cleanLine, type DiffLine } from '../diff/hunks.js';
import type { Redactor } from '../util/redactor.js';
import { squeeze } from '../util/text.js';

/** `exact` when the quote is all of these lines. */
export interface QuoteMatch {
  lines: DiffLine[];
  exact: boolean;
}

/** A shorter fragment of a line could be found almost anywhere. */
export const MIN_FRAGMENT_CHARS = 6;
// Of a longer line, only the part around the quote is kept.
const LONG_LINE = { chars: 1000, lead: 300 };

/** A line of only punctuation cannot identify a location. */
export function hasWordCharacters(code: string): boolean {
  return /[\p{L}\p{N}]/u.test(code);
}

export class QuotableText {
  readonly #rows: { at: number; code: string }[];

  /** The model saw the lines redacted, so that is how it quotes them. */
  constructor(
    private readonly lines: readonly DiffLine[],
    redactor: Redactor,
  ) {
    this.#rows = lines.flatMap(({ text }, at) => (text.trim() ? { at, code: squeeze(redactor.redact(text)) } : []));
  }

  /** Every range that contains the quote's lines in order, ignoring blank lines. */
  find(quote: readonly string[]): QuoteMatch[] {
    const matches: QuoteMatch[] = [];
    const allowFragments = quote.length > 1 || (quote[0]?.length ?? 0) >= MIN_FRAGMENT_CHARS;
    for (const [index, { at, code: first }] of this.#rows.entries()) {
      const codeAt = (offset: number): string => this.#rows[index + offset]?.code ?? '';
      if (
        !quote.every((fragment, offset) =>
          allowFragments ? codeAt(offset).includes(fragment) : codeAt(offset) === fragment,
        )
      )
        continue;
      const lines = this.lines.slice(at, (this.#rows[index + quote.length - 1]?.at ?? at) + 1);
      const long = lines[0] && first.length > LONG_LINE.chars;
      const start = Math.max(0, first.indexOf(quote[0] ?? '') - LONG_LINE.lead);
      if (long) lines[0] = { ...(lines[0] as DiffLine), text: first.slice(start, start + LONG_LINE.chars) };
      matches.push({ lines, exact: !long && quote.every((fragment, offset) => codeAt(offset) === fragment) });
    }
    return matches;
  }
}

/** The quote as given, and without the fences, numbers, signs and ellipses that models copy or add. */
export function quoteForms(quote: string): string[][] {
  const given = quote.split('\n').map(cleanLine);
  const stripped = given
    .filter((line) => !/^\s*(```|⋮)/.test(line))
    .map((line) => line.replace(/^\s*(\d+(\s|[:|]|$)\s*)?([+-](\s|$)|\+)?/, '').replace(/^`|`$|(\.\.\.|…)\s*$/g, ''));
  const forms = [given, stripped]
    .map((lines) => lines.map(squeeze).filter(Boolean))
    .filter((lines) => lines.some(hasWordCharacters));
  return forms[0]?.join() === forms[1]?.join() ? forms.slice(0, 1) : forms;
}
