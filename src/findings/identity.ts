// The rules that decide whether two findings are the same, within one run and across runs.
import { sortBy } from '../util/collections.js';
import { digest } from '../util/hash.js';
import { similarity, squeeze, wordsIn } from '../util/text.js';
import type { Anchor, Finding } from './finding.js';
import type { FingerprintedFinding, ReconciledFinding } from './tracked-finding.js';

// Text similarity, from 0 to 1.
const CLOSE_WORDING = 0.5;
const MAX_RELATED = 12;
const RELATED_TITLE_SIMILARITY = 0.3;
const NEARBY_LINES = 15;

type LineRange = Pick<Anchor, 'path' | 'side' | 'startLine' | 'line'>;

/** A finding that was raised before another. `lines` is missing when its lines are gone. */
export interface KnownFinding extends Pick<Finding, 'title' | 'body' | 'byRule'> {
  readonly id: string;
  readonly lines?: LineRange;
}

type MatchRule = (earlier: ReconciledFinding, current: FingerprintedFinding) => boolean;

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
  if (finding.check && finding.check.result !== 'unverified') return finding.check.duplicateOf === earlier.id;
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

const sameLines: MatchRule = ({ location }, { finding }) => location !== undefined && overlap(location, finding);

/** The same title on a nearby line, or on lines that have been edited since. */
const sameTitle: MatchRule = ({ tracked, location, finding: alreadyMatched }, { finding }) =>
  !alreadyMatched &&
  (location ?? tracked).path === finding.path &&
  squeeze(tracked.title) === squeeze(finding.title) &&
  (location ? Math.abs(location.line - finding.line) <= NEARBY_LINES : tracked.state !== 'fixed');

/** The lines were edited in place, and the model reworded the title. */
const sameNeighbours: MatchRule = ({ tracked, location, finding: alreadyMatched }, { finding, fingerprint }) => {
  if (alreadyMatched || location || tracked.state === 'fixed' || tracked.path !== finding.path) return false;
  const neighbours =
    Number(fingerprint.above === tracked.print.above) + Number(fingerprint.below === tracked.print.below);
  if (neighbours === 2 && tracked.state === 'open') return true;
  return neighbours > 0 && similarity(tracked.title, finding.title) >= RELATED_TITLE_SIMILARITY;
};

/** The ways to match a finding with an earlier one, most reliable first. */
export const MATCH_RULES: readonly MatchRule[] = [sameLines, sameTitle, sameNeighbours];

/** A rule's finding and a model's finding are about different things, even on the same line. */
export function sameSource({ tracked }: ReconciledFinding, { finding }: FingerprintedFinding): boolean {
  return Boolean(tracked.byRule) === Boolean(finding.byRule);
}

/** Whether an earlier finding already covers the lines of one that is not postable. */
export function isAlreadyTracked(finding: Finding, entries: readonly ReconciledFinding[]): boolean {
  if (finding.discardedFor) return false;
  return entries.some(
    (entry) => !entry.finding && entry.tracked.state !== 'fixed' && entry.location && overlap(entry.location, finding),
  );
}

/** The same code gets the same id in every run, so that a dismissal still applies if the stored state is lost. */
export function newId({ finding, fingerprint }: FingerprintedFinding, others: readonly ReconciledFinding[]): string {
  let id = digest([finding.path, finding.side, fingerprint.lines, fingerprint.above, finding.byRule], 8, 'hex');
  while (others.some(({ tracked }) => tracked.id === id)) id = digest(id, 8, 'hex');
  return id;
}
