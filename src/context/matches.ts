import { sortBy, sum } from '../util/collections.js';
import { count } from '../util/text.js';
import type { Codebase, FileMatches } from './codebase.js';
import { type CodeLine, linesIn } from './excerpts.js';
import { isImport } from './names.js';

const MAX_MATCHES = 30;
const MATCHES_IN_FILE = 5;
const SURROUNDINGS = { matches: 3, before: 2, after: 6 };

/** One line for each match. Imports, and the further matches of a file that has many, come last. */
export async function listMatches(
  { headFiles }: Codebase,
  found: readonly FileMatches[],
  text: string,
  { reason, most = MAX_MATCHES }: { reason?: string; most?: number } = {},
): Promise<{ lines: CodeLine[]; note?: string }> {
  const ranked = found.flatMap(({ path, matches }) =>
    matches.map((match, index) => ({
      path,
      line: match.line,
      rank: isImport(match.text) ? 2 : Number(index >= MATCHES_IN_FILE),
    })),
  );
  const chosen = sortBy(ranked, ({ rank }) => rank).slice(0, most);
  const files = await headFiles.linesOf(chosen.map(({ path }) => path));
  const lines = chosen.flatMap(({ path, line }) => {
    const lines = files.get(path) ?? [];
    // A match inside a masked credential is not shown, or a search could spell the credential out.
    return lines[line - 1]?.includes(text) ? [...linesIn({ path, lines }, line, line, reason)] : [];
  });
  const more = sum(found, ({ matches }) => matches.length) - chosen.length;
  if (!lines.length) return { lines, note: 'not found' };
  return { lines, note: more > 0 ? `at least ${count(more, 'more line')} not shown` : undefined };
}

/** The lines around the first few matches. They show, for example, what a caller does with the result. */
export async function withSurroundings({ headFiles }: Codebase, matches: readonly CodeLine[]): Promise<CodeLine[]> {
  const lines: CodeLine[] = [];
  for (const { path, number } of matches.slice(0, SURROUNDINGS.matches)) {
    const file = { path, lines: (await headFiles.lines(path)) ?? [] };
    lines.push(...linesIn(file, number - SURROUNDINGS.before, number + SURROUNDINGS.after));
  }
  return lines;
}
