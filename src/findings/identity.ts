// Decides whether two findings are the same, within one run and across runs.
import { sortBy } from '../util/collections.js';
import { digest } from '../util/hash.js';
import { similarity, squeeze, wordsIn } from '../util/text.js';
import type { Finding } from './finding.js';
import type { LineRange, PlacedFinding, ReconciledFinding } from './tracked-finding.js';

// Text similarity, from 0 to 1.
const CLOSE_WORDING = 0.5;
const MAX_RELATED = 12;

/** A finding that was raised before another. `lines` is missing when its lines are gone. */
export interface KnownFinding extends Pick<Finding, 'title' | 'body' | 'byRule'> {
  readonly id: string;
  readonly lines?: LineRange;
}

export function overlap(a: LineRange, b: LineRange): boolean {
  return a.path === b.path && a.side === b.side && a.startLine <= b.line && b.startLine <= a.line;
}

/** The same title on the same lines. This needs no model. */
export function isExactRepeat(earlier: KnownFinding, finding: Finding): boolean {
  return isOnSameLines(earlier, finding) && foldTitle(earlier.title) === foldTitle(finding.title);
}

/**
 * The one rule for whether two findings are one defect. When in doubt they differ: a repeated comment is a nuisance,
 * but a swallowed one lets a defect pass.
 */
export function isSameDefect(earlier: KnownFinding, finding: Finding): boolean {
  if (isExactRepeat(earlier, finding)) return true;
  // A rule's finding and a model's are about different things, even on the same line.
  if (earlier.byRule || finding.byRule) return false;
  if (finding.check?.comparedWith?.includes(earlier.id)) return finding.check.duplicateOf === earlier.id;
  return isOnSameLines(earlier, finding) && hasCloseWording(earlier, finding);
}

/** The findings that a check is shown as possible duplicates: those with the most words in common, and the nearest. */
export function mostRelated<T extends Pick<Finding, 'path' | 'line' | 'title' | 'body'>>(
  others: readonly T[],
  finding: Finding,
): T[] {
  if (others.length <= MAX_RELATED) return [...others];
  const score = (other: T): number => {
    const nearness = other.path === finding.path ? 0.2 + 0.8 / (1 + Math.abs(other.line - finding.line) / 10) : 0;
    return nearness + similarity(other.title, finding.title) + similarity(other.body, finding.body);
  };
  return sortBy(others, (other) => -score(other)).slice(0, MAX_RELATED);
}

function isOnSameLines({ lines, byRule }: KnownFinding, finding: Finding): boolean {
  return lines !== undefined && overlap(lines, finding) && Boolean(byRule) === Boolean(finding.byRule);
}

function hasCloseWording(earlier: KnownFinding, finding: Finding): boolean {
  // Titles that each name another part of the quoted code are about two things, however alike they read.
  const code = wordsIn(finding.code.join(' '));
  const namesOtherCode = (a: string, b: string): boolean =>
    [...wordsIn(a)].some((word) => code.has(word) && !wordsIn(b).has(word));
  if (namesOtherCode(earlier.title, finding.title) && namesOtherCode(finding.title, earlier.title)) return false;
  return (
    similarity(earlier.title, finding.title) >= CLOSE_WORDING &&
    similarity(`${earlier.title} ${earlier.body}`, `${finding.title} ${finding.body}`) >= CLOSE_WORDING
  );
}

function foldTitle(title: string): string {
  return squeeze(title).toLowerCase().replace(/\.$/, '');
}

/**
 * An earlier finding as the rule sees it. If its lines were edited, those in their place count as its own. If an open
 * one has no place left, its whole file counts, so that rewriting its code does not pass for a fix.
 */
export function asKnown({ tracked, location, editedLines }: ReconciledFinding): KnownFinding {
  const { id, title, body, byRule, path, side, state } = tracked;
  const wholeFile = state === 'open' ? { path, side, startLine: 1, line: Number.POSITIVE_INFINITY } : undefined;
  return { id, title, body, byRule, lines: location ?? editedLines ?? wholeFile };
}

/** The same title on the same code gets the same id, so that a dismissal still applies if the stored state is lost. */
export function newId({ finding, print }: PlacedFinding, taken: ReadonlySet<string>): string {
  let id = digest([finding.path, finding.side, print.lines, print.above, foldTitle(finding.title)], 8, 'hex');
  while (taken.has(id)) id = digest(id, 8, 'hex');
  return id;
}
