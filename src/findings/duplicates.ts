import { groupBy, least } from '../util/collections.js';
import { SEVERITIES, type Severity } from '../util/severity.js';
import { displayPath } from '../util/text.js';
import { type Finding, isPostable } from './finding.js';
import { isSameDefect, type KnownFinding, overlap } from './identity.js';

/** A finding of this run, with the id by which later checks can refer to it. */
export type NumberedFinding = Finding & { readonly id: string };

/** How a finding names another place where its defect shows. */
export function alsoAt({ path, line, title }: Finding): string {
  return `Also at \`${displayPath(path)}:${line}\`: ${title}`;
}

export function mentionsFile(body: string, path: string): boolean {
  return body.includes(`Also at \`${displayPath(path)}:`);
}

/**
 * Leaves one finding for each defect: the one that can be posted, then the most severe, then the first. It names the
 * places of the others, which are discarded. `findings` are in the order in which they were raised, and `earlier` are
 * those of earlier runs.
 */
export function mergeDuplicates(
  findings: readonly NumberedFinding[],
  earlier: readonly KnownFinding[],
  minSeverity: Severity,
): Finding[] {
  const known = [...earlier];
  const firstIds = new Map<string, string>();
  for (const finding of findings) {
    const twin = known.find((other) => isSameDefect(other, finding));
    firstIds.set(finding.id, twin ? (firstIds.get(twin.id) ?? twin.id) : finding.id);
    known.push({ ...finding, lines: finding });
  }
  const rank = (finding: Finding): number =>
    100 * Number(Boolean(finding.discardedFor)) +
    10 * Number(!isPostable(finding, minSeverity)) +
    SEVERITIES.indexOf(finding.severity);

  return [...groupBy(findings, ({ id }) => firstIds.get(id))].flatMap(([firstId = '', group]) => {
    const kept = least(group, rank) as NumberedFinding;
    if (kept.discardedFor) return group;
    const others = group.filter((finding) => finding !== kept);
    const elsewhere = others.filter((other) => !overlap(other, kept) && !other.discardedFor);
    const body = [kept.body, ...elsewhere.map(alsoAt)].join('\n\n');
    const reason = `it is the same defect as "${kept.title}"`;
    return [
      { ...kept, body, repeats: firstIds.has(firstId) ? undefined : firstId },
      ...others.map((other) => ({ ...other, discardedFor: other.discardedFor ?? reason })),
    ];
  });
}
