import { syntaxErrors } from '../context/syntax.js';
import type { HeadFiles } from '../diff/head-files.js';
import { cleanLine } from '../diff/hunks.js';
import { REDACTED, type Redactor } from '../util/redactor.js';
import { indentOf, squeeze } from '../util/text.js';
import type { AnchorMatch } from './anchor-resolver.js';
import type { Finding } from './finding.js';

/** Fits a model's fix to the anchored lines, and decides whether one click may apply it. */
export async function fitSuggestion(
  suggested: string,
  match: AnchorMatch,
  headFiles: HeadFiles,
  redactor: Redactor,
): Promise<Finding['suggestion']> {
  const original = match.code.join('\n');
  // Applying it would write the mask into the file.
  if (redactor.redact(`${original}\n${suggested}`).includes(REDACTED)) return undefined;
  const lines = reindent(
    suggested
      .replace(/^\s*```\w*\r?\n|\n\s*```\s*$/g, '')
      .trimEnd()
      .replace(/^\s*\n/, '')
      .split('\n')
      .map(cleanLine),
    match.code,
  );
  const code = lines.join('\n');
  if (squeeze(code) === squeeze(original)) return undefined;
  const file = match.exact && match.inDiff && match.side === 'RIGHT' ? await headFiles.lines(match.path) : undefined;
  if (!file) return { code, oneClick: false };

  const above = file.slice(0, match.startLine - 1);
  const below = file.slice(match.line);
  // A fix that repeats a neighbouring line was written for more lines than were quoted.
  const repeats = (edge?: string, neighbour?: string, replaced?: string): boolean =>
    /\w/.test(edge ?? '') && edge?.trim() === neighbour?.trim() && edge?.trim() !== replaced?.trim();
  const overlapsNeighbour =
    repeats(lines[0], above.at(-1), match.code[0]) || repeats(lines.at(-1), below[0], match.code.at(-1));
  const addsSyntaxError = async (): Promise<boolean> =>
    (await syntaxErrors(match.path, [...above, ...lines, ...below])) > (await syntaxErrors(match.path, file));
  return { code, oneClick: !overlapsNeighbour && !(await addsSyntaxError()) };
}

/** Models drop the indentation of all lines, or of the first alone. */
function reindent(lines: string[], original: readonly string[]): string[] {
  const [first = '', ...rest] = lines;
  const wanted = /^\s*/.exec(original[0] ?? '')?.[0] ?? '';
  const restIndent = Math.min(...rest.map(indentOf));
  const opensBlock = /[:{([]\s*$/.test(first);
  const onlyFirstTrimmed = indentOf(first) === 0 && restIndent >= wanted.length + Number(opensBlock);
  if (onlyFirstTrimmed) return [wanted + first, ...rest];
  const shift = indentOf(first);
  return lines.map((line) =>
    line.trim()
      ? wanted.slice(0, wanted.length + Math.min(0, indentOf(line) - shift)) +
        line.slice(Math.min(shift, indentOf(line)))
      : '',
  );
}
