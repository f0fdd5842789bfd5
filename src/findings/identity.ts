import { groupBy } from '../util/collections.js';
import { atLeast, mostSevereFirst, type Severity } from '../util/severity.js';
import { similarity } from '../util/text.js';
import type { Anchor, Finding } from './finding.js';

const SAME_POINT = 0.5;

type Place = Pick<Anchor, 'path' | 'side' | 'startLine' | 'line'>;

export function overlap(a: Place, b: Place): boolean {
  return a.path === b.path && a.side === b.side && a.startLine <= b.line && b.startLine <= a.line;
}

/** Whether a finding goes on the pull request. One that its check is unsure of does only when it is high. */
export function isPostable(finding: Finding, minSeverity: Severity): boolean {
  if (finding.discardedFor || !atLeast(finding.severity, minSeverity)) return false;
  return finding.check?.result !== 'unsure' || finding.severity === 'high';
}

/**
 * Leaves one posted finding for any stretch of code, since that is how a finding is known in later runs. A repeat is
 * dropped, and a different point about the same lines is added to the more severe finding's text.
 */
export function foldDuplicates(findings: readonly Finding[], minSeverity: Severity): Finding[] {
  const rank = (finding: Finding): number => (isPostable(finding, minSeverity) ? 0 : finding.discardedFor ? 2 : 1);
  const ranked = findings.toSorted(
    (a, b) => rank(a) - rank(b) || mostSevereFirst(a, b) || Number(a.title > b.title) - Number(a.title < b.title),
  );
  return [...groupBy(ranked, ({ path }) => path).values()].flatMap((inFile) => {
    const kept: Finding[] = [];
    for (const finding of inFile) {
      const leader = finding.discardedFor ? undefined : kept.find((other) => overlap(other, finding));
      if (
        leader &&
        similarity(`${leader.title} ${leader.body}`, `${finding.title} ${finding.body}`) >= SAME_POINT &&
        similarity(leader.title, finding.title) >= SAME_POINT
      )
        continue;
      if (leader && isPostable(finding, minSeverity))
        leader.body += `\n\nAlso (${finding.severity}): ${finding.title}\n${finding.body}`;
      else kept.push({ ...finding });
    }
    return kept;
  });
}
