// The rules that decide whether two findings are the same, within one run and across runs.
import { groupBy } from '../util/collections.js';
import { digest } from '../util/hash.js';
import { atLeast, mostSevereFirst, type Severity } from '../util/severity.js';
import { similarity, squeeze } from '../util/text.js';
import type { Anchor, Finding } from './finding.js';
import type { FingerprintedFinding, ReconciledFinding } from './tracked-finding.js';

// Text similarity, from 0 to 1.
const DUPLICATE_SIMILARITY = 0.5;
const RELATED_TITLE_SIMILARITY = 0.3;
const NEARBY_LINES = 15;

type LineRange = Pick<Anchor, 'path' | 'side' | 'startLine' | 'line'>;
type MatchRule = (earlier: ReconciledFinding, current: FingerprintedFinding) => boolean;

export function overlap(a: LineRange, b: LineRange): boolean {
  return a.path === b.path && a.side === b.side && a.startLine <= b.line && b.startLine <= a.line;
}

/** Whether a finding goes on the pull request. If its check was unsure, it must be of high severity. */
export function isPostable(finding: Finding, minSeverity: Severity): boolean {
  if (finding.discardedFor || !atLeast(finding.severity, minSeverity)) return false;
  return finding.check?.result !== 'unsure' || finding.severity === 'high';
}

/** Whether `finding` repeats one that this run already has, so that it needs no check of its own. */
export function isRepeatOf(finding: Finding, other: Finding): boolean {
  return (
    overlap(other, finding) &&
    squeeze(other.title) === squeeze(finding.title) &&
    atLeast(other.severity, finding.severity)
  );
}

/**
 * Leaves one postable finding for each range of lines, because later runs identify a finding by its lines. A duplicate
 * is dropped. A different point about the same lines is appended to the more severe finding.
 */
export function foldDuplicates(findings: readonly Finding[], minSeverity: Severity): Finding[] {
  const rank = (finding: Finding): number => {
    if (isPostable(finding, minSeverity)) return 0;
    return finding.discardedFor ? 2 : 1;
  };
  const ranked = findings.toSorted(
    (a, b) => rank(a) - rank(b) || mostSevereFirst(a, b) || Number(a.title > b.title) - Number(a.title < b.title),
  );
  return [...groupBy(ranked, ({ path }) => path).values()].flatMap((inFile) => {
    const kept: Finding[] = [];
    for (const finding of inFile) {
      const primary = finding.discardedFor ? undefined : kept.find((other) => overlap(other, finding));
      if (primary && makesSamePoint(primary, finding)) continue;
      if (primary && isPostable(finding, minSeverity)) {
        const body = `${primary.body}\n\nAlso (${finding.severity}): ${finding.title}\n${finding.body}`;
        kept[kept.indexOf(primary)] = { ...primary, body };
      } else {
        kept.push(finding);
      }
    }
    return kept;
  });
}

function makesSamePoint(a: Finding, b: Finding): boolean {
  return (
    similarity(`${a.title} ${a.body}`, `${b.title} ${b.body}`) >= DUPLICATE_SIMILARITY &&
    similarity(a.title, b.title) >= DUPLICATE_SIMILARITY
  );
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
