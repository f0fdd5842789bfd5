// The code that a check is shown.
import type { Codebase } from '../context/codebase.js';
import { type CodeLine, type Excerpt, ExcerptSet, linesIn, type ShownLines } from '../context/excerpts.js';
import { findPaths } from '../context/file-lookup.js';
import { namesCalledIn, namesIn } from '../context/names.js';
import { enclosing } from '../context/outline.js';
import { readRequestedCode } from '../context/requested-code.js';
import { lineSize } from '../diff/file-slice.js';
import type { DiffLine, Hunk } from '../diff/hunks.js';
import type { Anchor, Finding } from '../findings/finding.js';
import type { ShownChange } from '../prompts/format-code.js';
import type { ShownCode } from '../prompts/prompt-builder.js';
import { groupBy, sum } from '../util/collections.js';
import { shorten } from '../util/text.js';

export type CheckTarget = Anchor & Pick<Finding, 'title' | 'body' | 'evidence'>;

export interface CheckEvidence extends ShownCode {
  shown: ShownLines;
  size: number;
}

const LINES_AROUND = 22;
const EVIDENCE_CHARS = 6000;
const MAX_MENTIONS = 4;
const MAX_LINE_CHARS = 1000;

/**
 * The lines around a finding and what its evidence names, in at most `room` characters. Changed lines keep their signs.
 * What a person's `reply` names comes first.
 */
export async function readCheckEvidence(
  codebase: Codebase,
  target: CheckTarget,
  room: number,
  reply = '',
): Promise<CheckEvidence> {
  const { path } = target;
  const file = codebase.changed.get(path);
  const own = hunkAround(file?.hunks ?? [], target, room / 2);
  const atHead = own.filter(({ sign }) => sign !== '-').map(({ number }) => number);
  const around = new ExcerptSet(new Map([[path, new Set(atHead)]]));
  const ownChars = sum(own, lineSize);
  const quoted = target.code.map((text, index) => ({
    path,
    number: target.startLine + index,
    text: shorten(text, MAX_LINE_CHARS),
  }));
  if (!own.length) around.add(quoted, Number.POSITIVE_INFINITY);
  const centre = target.side === 'LEFT' ? headLineNear(own, target) : target.startLine;
  for (const line of await linesAround(codebase, target, centre)) around.add([line], room / 2 - ownChars);

  const cited = target.evidence?.length ? target.evidence : mentionsIn(codebase, target);
  const items = [...new Set([...mentionsIn(codebase, { path, title: '', body: reply, code: [] }), ...cited])];
  const evidenceRoom = Math.min(EVIDENCE_CHARS, room - ownChars - around.size);
  const evidence = await readRequestedCode(codebase, { items, from: path, shown: around.shown(), room: evidenceRoom });

  const excerpts = mergeExcerpts([...around.excerpts(), ...evidence.excerpts]);
  const signed = excerpts.map((excerpt) => withSigns(codebase, excerpt, own));
  const changes = [
    ...(file && own.length ? [{ file, hunks: [own] }] : []),
    ...signed.flatMap(({ change }) => change ?? []),
    ...removalsBehind(codebase, target),
  ];
  return {
    changes,
    excerpts: signed.map(({ rest }) => rest),
    shown: evidence.shown,
    size: ownChars + around.size + evidence.size,
  };
}

function isAnchored({ side, startLine, line }: Anchor, { sign, number }: DiffLine): boolean {
  return (sign === '-') === (side === 'LEFT') && startLine <= number && number <= line;
}

/** The stretch of the diff around an anchor. It is empty when the anchor is outside the diff. */
function hunkAround(hunks: readonly Hunk[], anchor: Anchor, room: number): Hunk {
  const holdsAnchor = (line: DiffLine): boolean => isAnchored(anchor, line);
  const hunk = hunks.find((lines) => lines.some(holdsAnchor)) ?? [];
  const first = hunk.findIndex(holdsAnchor);
  const last = hunk.findLastIndex(holdsAnchor);
  const stretch = (reach: number): Hunk =>
    hunk.slice(Math.max(0, first - reach), last + reach + 1).map((line) => {
      // Of a very long line, the anchor holds the part around the quote.
      const quoted = holdsAnchor(line) ? anchor.code[line.number - anchor.startLine] : undefined;
      return { ...line, text: shorten(quoted ?? line.text, MAX_LINE_CHARS) };
    });
  return [LINES_AROUND, 3].map(stretch).find((lines) => sum(lines, lineSize) <= room) ?? stretch(0);
}

/** Removed lines have no number at the head, so they go by the line that follows them. */
function headLineNear(hunk: Hunk, anchor: Anchor): number {
  const isAtHead = ({ sign }: DiffLine): boolean => sign !== '-';
  const after = hunk.slice(hunk.findIndex((line) => isAnchored(anchor, line))).find(isAtHead);
  return (after ?? hunk.findLast(isAtHead))?.number ?? anchor.startLine;
}

/** The nearest first, then the line that opens the enclosing function. */
async function linesAround(codebase: Codebase, { path, code, side }: Anchor, centre: number): Promise<CodeLine[]> {
  const { lines = [], definitions = [] } = (await codebase.outline(path, [centre], false).catch(() => undefined)) ?? {};
  const last = side === 'LEFT' ? centre : centre + code.length - 1;
  const { start = centre } = enclosing(definitions, centre) ?? {};
  return [
    ...[3, LINES_AROUND].flatMap((reach) => [...linesIn({ path, lines }, centre - reach, last + reach)]),
    ...linesIn({ path, lines }, start, start),
  ];
}

/** For a finding without evidence: the files, lines and names in its text, and then what its lines call. */
function mentionsIn(
  codebase: Codebase,
  { path, title, body, code }: Pick<CheckTarget, 'path' | 'title' | 'body' | 'code'>,
): string[] {
  const text = `${title}\n${body}`;
  const words = [...text.matchAll(/[\w./@-]{0,200}\w(?::\d+(?:-\d+)?)?/g)].map(([word]) => word);
  const files = words.filter((word) => word !== path && findPaths(codebase, word.replace(/:.*/, ''), path).length > 0);
  const lines = [...text.matchAll(/\blines? (\d+)(?:\D{1,5}(\d+))?/gi)].map(
    ([, first, last]) => `${path}:${first}${last ? `-${last}` : ''}`,
  );
  const isCode = (word: string): boolean =>
    text.includes(`\`${word}`) || text.includes(`${word}(`) || /[a-z][A-Z]|\w_\w/.test(word);
  const names = words.filter((word) => /^[A-Za-z_][\w.]{2,}$/.test(word) && isCode(word));
  return [...new Set([...files, ...lines, ...names, ...code.flatMap(namesCalledIn)])].slice(0, MAX_MENTIONS);
}

function mergeExcerpts(excerpts: readonly Excerpt[]): Excerpt[] {
  return [...groupBy(excerpts, ({ path }) => path)].map(([path, parts]) => ({
    path,
    reasons: parts.flatMap(({ reasons }) => reasons),
    lines: parts.flatMap(({ lines }) => lines),
  }));
}

/** Moves an excerpt's changed lines into hunks, with what they replaced, since a check must know what is new. */
function withSigns(codebase: Codebase, excerpt: Excerpt, alreadyShown: Hunk): { change?: ShownChange; rest: Excerpt } {
  const file = codebase.changed.get(excerpt.path);
  const rest = new Map(excerpt.lines.map((line) => [line.number, line]));
  const shownRemovals = new Set(
    alreadyShown.filter(({ sign }) => sign === '-').map(({ number, text }) => `${number} ${text}`),
  );
  const hunks: Hunk[] = [];
  for (const hunk of file?.hunks ?? []) {
    let removed: DiffLine[] = [];
    for (const line of hunk) {
      if (line.sign === '-') {
        if (removed.length < LINES_AROUND && !shownRemovals.has(`${line.number} ${line.text}`))
          removed.push({ ...line, text: shorten(line.text, MAX_LINE_CHARS) });
        continue;
      }
      const text = rest.get(line.number)?.text;
      if (text !== undefined && (removed.length || line.sign === '+')) {
        hunks.push([...removed, { ...line, text }]);
        rest.delete(line.number);
      }
      removed = [];
    }
  }
  return {
    change: file && hunks.length ? { file, hunks } : undefined,
    rest: { ...excerpt, lines: [...rest.values()] },
  };
}

/** The deleted or renamed files that provided a name which the quoted lines use. */
function removalsBehind({ changed }: Codebase, { code }: Anchor): ShownChange[] {
  const used = new Set(code.flatMap(namesIn));
  const isUsed = (name: string): boolean => namesIn(name).some((part) => used.has(part));
  return [...changed.values()].filter((file) => file.danglingNames?.some(isUsed)).map((file) => ({ file, hunks: [] }));
}
