import { countSyntaxErrors } from '../context/syntax.js';
import type { HeadFiles } from '../diff/head-files.js';
import { cleanLine } from '../diff/hunks.js';
import { REDACTED, type Redactor } from '../util/redactor.js';
import { indentOf } from '../util/text.js';
import type { AnchorMatch } from './anchor-resolver.js';
import type { Finding } from './finding.js';
import { hasWordCharacters } from './quotes.js';

const FENCE = /^\s*(```|~~~)/;
const PROSE_FILE = /\.(mdx?|markdown|rst|txt)$/i;
// What the model saw in place of undecodable bytes and control characters, and what it copies from our line format.
const NOT_THE_FILES_TEXT = /[\ufffd\u2400-\u241f⋮]|<U\+[\dA-F]{4}>|^\d+ [-+ ] /m;

/** Fits a model's fix to the anchored lines. One click may apply it only if that gives exactly the code that was meant. */
export async function fitSuggestion(
  suggested: string,
  match: AnchorMatch,
  headFiles: HeadFiles,
  redactor: Redactor,
): Promise<Finding['suggestion']> {
  const original = match.code.join('\n');
  // Applying it would write the mask into the file.
  if (redactor.redact(`${original}\n${suggested}`).includes(REDACTED)) return undefined;
  const given = withoutBlankEdges(suggested.split('\n').map(cleanLine));
  const isWrapped =
    given.length > 2 && [given[0], given.at(-1)].every((line) => FENCE.test(line ?? '')) && !FENCE.test(original);
  const lines = restoreIndentation(isWrapped ? withoutBlankEdges(given.slice(1, -1)) : given, match.code);
  const code = lines.join('\n');
  if (code === original || !code) return undefined;

  const replacesWholeLines = match.exact && match.inDiff && match.side === 'RIGHT';
  const file = replacesWholeLines ? await headFiles.lines(match.path) : undefined;
  if (!file) return { code, oneClick: false };
  const above = file.slice(0, match.startLine - 1);
  const below = file.slice(match.line);
  const isDoubtful =
    NOT_THE_FILES_TEXT.test(`${original}\n${code}`) ||
    // In prose, a fence around the fix may be part of it.
    (isWrapped && PROSE_FILE.test(match.path)) ||
    countFences(lines) !== countFences(match.code) ||
    changesIndentation(lines, match.code) ||
    repeatsNeighbours(lines, match.code, above, below) ||
    (await countSyntaxErrors(match.path, [...above, ...lines, ...below])) > (await countSyntaxErrors(match.path, file));
  return { code, oneClick: !isDoubtful };
}

function withoutBlankEdges(lines: readonly string[]): string[] {
  const hasText = (line: string): boolean => line.trim() !== '';
  return lines.slice(lines.findIndex(hasText), lines.findLastIndex(hasText) + 1);
}

function indentationOf(line = ''): string {
  return /^\s*/.exec(line)?.[0] ?? '';
}

/** Models drop the indentation of all lines, or of the first alone. Any other indentation is left as it is given. */
function restoreIndentation(lines: string[], original: readonly string[]): string[] {
  const [first = '', ...rest] = lines;
  const indentation = indentationOf(original[0]);
  if (indentOf(first) > 0) return lines;
  const opensBlock = /[:{([]\s*$/.test(first);
  const restIsIndented =
    rest.every((line) => indentOf(line) >= indentation.length) &&
    indentOf(rest[0] ?? '') >= indentation.length + Number(opensBlock);
  return restIsIndented ? [indentation + first, ...rest] : lines.map((line) => (line.trim() ? indentation + line : ''));
}

/** Another depth may be the point of the fix, or a slip. Spaces in place of tabs are nearly always a slip. */
function changesIndentation(lines: readonly string[], original: readonly string[]): boolean {
  const used = new Set(original.map(indentationOf).join(''));
  const usesOtherCharacter =
    used.size > 0 && lines.some((line) => [...indentationOf(line)].some((char) => !used.has(char)));
  const countTabs = (some: readonly string[]): number => some.filter((line) => line.trim().includes('\t')).length;
  return (
    indentationOf(lines[0]) !== indentationOf(original[0]) ||
    usesOtherCharacter ||
    countTabs(lines) < countTabs(original)
  );
}

function countFences(lines: readonly string[]): number {
  return lines.filter((line) => FENCE.test(line)).length;
}

/** A fix that starts or ends with a nearby line was written for more lines than were quoted. */
function repeatsNeighbours(
  lines: readonly string[],
  original: readonly string[],
  above: readonly string[],
  below: readonly string[],
): boolean {
  const statements = (some: readonly string[]): string[] => some.filter(hasWordCharacters).map((line) => line.trim());
  const ours = statements(lines);
  const isCopiedFrom = (neighbours: readonly string[], line = ''): boolean =>
    statements(neighbours).includes(line) && !statements(original).includes(line);
  return isCopiedFrom(above.slice(-lines.length), ours[0]) || isCopiedFrom(below.slice(0, lines.length), ours.at(-1));
}
