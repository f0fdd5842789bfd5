import { groupBy, least } from '../util/collections.js';
import { SEVERITIES, type Severity } from '../util/severity.js';
import { displayPath } from '../util/text.js';
import { type Finding, isPostable } from './finding.js';
import { isSameDefect, overlap } from './identity.js';

/** A finding of this run, with the id by which later checks can refer to it. */
export type NumberedFinding = Finding & { readonly id: string };

/**
 * Leaves one finding for each defect: the one that can be posted, then the most severe, then the first. It names the
 * places of the others, which are discarded. `findings` are in the order in which they were raised.
 */
export function mergeDuplicates(findings: readonly NumberedFinding[], minSeverity: Severity): Finding[] {
  const firstOfDefect = new Map<NumberedFinding, NumberedFinding>();
  for (const [index, finding] of findings.entries()) {
    const twin = findings.slice(0, index).find((earlier) => isSameDefect({ ...earlier, lines: earlier }, finding));
    firstOfDefect.set(finding, (twin && firstOfDefect.get(twin)) ?? finding);
  }
  const rank = (finding: Finding): number =>
    100 * Number(Boolean(finding.discardedFor)) +
    10 * Number(!isPostable(finding, minSeverity)) +
    SEVERITIES.indexOf(finding.severity);

  return [...groupBy(findings, (finding) => firstOfDefect.get(finding)).values()].flatMap((group) => {
    const kept = least(group, rank) as NumberedFinding;
    if (kept.discardedFor) return group;
    const others = group.filter((finding) => finding !== kept);
    const elsewhere = others.filter((other) => !overlap(other, kept) && !other.discardedFor);
    const mentions = elsewhere.map(({ path, line, title }) => `Also at \`${displayPath(path)}:${line}\`: ${title}`);
    const reason = `it is the same defect as "${kept.title}"`;
    return [
      { ...kept, body: [kept.body, ...mentions].join('\n\n') },
      ...others.map((other) => ({ ...other, discardedFor: other.discardedFor ?? reason })),
    ];
  });
}
