// The Markdown that people see on the pull request.

import type { FileReport } from '../review/file-statuses.js';
import { groupBy } from '../util/collections.js';
import { count, displayPath, shorten } from '../util/text.js';
import { codeBlock, codeSpan, inline, prose } from './escape.js';
import type { Report, ReportedFinding } from './report.js';
import { filesWith, formatLocation, headline, qualifiers, shortId, totals, warnings } from './wording.js';

/** How much a summary may say. */
export interface SummaryLimits {
  bodyChars: number;
  findings: number;
  files: number;
}

export function severityLabel({ severity }: Pick<ReportedFinding, 'severity'>): string {
  return `**${severity.charAt(0).toUpperCase()}${severity.slice(1)}**`;
}

export function blocks(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function details(summary: string, body: string): string {
  return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

export function inlineComment(finding: ReportedFinding): string {
  const { suggestion } = finding;
  const note = qualifiers(finding);
  return blocks(
    `${severityLabel(finding)}: ${inline(finding.title)}`,
    prose(finding.body),
    suggestion && codeBlock(suggestion.code, suggestion.oneClick ? 'suggestion' : ''),
    `<sub>${note ? `${inline(note)} ` : ''}Not a problem? Resolve this thread, or comment \`/diffpool dismiss ${finding.id}\`.</sub>`,
  );
}

/** Files by reason, up to `most` of each. */
export function fileList(files: readonly FileReport[], most: number): string {
  const groups = [...groupBy(files, ({ reason }) => reason ?? '')].slice(0, Math.max(1, most));
  const rows = groups.map(([reason, all]) => {
    const shown = all
      .slice(0, Math.ceil(most / groups.length))
      .map(({ path }) => codeSpan(shorten(displayPath(path), 200)));
    const more =
      all.length > shown.length ? [`${count(all.length - shown.length, shown.length ? 'more file' : 'file')}`] : [];
    return `- ${inline(shorten(reason, 1000))}: ${[...shown, ...more].join(', ')}`;
  });
  return rows.join('\n');
}

function findingRow(finding: ReportedFinding, bodyChars: number): string {
  const tags = [finding.id && codeSpan(finding.id), finding.check?.result === 'unverified' && 'unverified']
    .filter(Boolean)
    .join(', ');
  const row = `- ${severityLabel(finding)} ${codeSpan(shorten(formatLocation(finding), 200))} ${inline(finding.title)} (${tags})`;
  return finding.placement === 'summary' && bodyChars && finding.body
    ? `${row}\\\n  ${inline(shorten(finding.body, bodyChars))}`
    : row;
}

export function earlierRunsNote({ earlierRuns }: Report): string | false {
  const links = earlierRuns.map((url, index) => `[${index + 1}](${encodeURI(url)})`);
  return (
    links.length > 0 &&
    `Unposted findings in files that were reviewed earlier are in the artifacts of these runs: ${links.join(', ')}.`
  );
}

export function dismissedList({ closed }: Report, most: number): string {
  const dismissed = closed.filter(({ state }) => state === 'dismissed').slice(0, most);
  return dismissed
    .map(
      (finding) =>
        `- ${codeSpan(finding.dismissedBy ?? '')} dismissed ${codeSpan(shorten(formatLocation(finding), 200))} ${inline(finding.title)}`,
    )
    .join('\n');
}

export function summaryComment(report: Report, detail: SummaryLimits): string {
  const posted = report.findings.filter(({ placement }) => placement === 'inline' || placement === 'summary');
  // Those without a thread come first, since this is the only place that shows them.
  const listed = [
    ...posted.filter(({ placement }) => placement === 'summary'),
    ...posted.filter(({ placement }) => placement === 'inline'),
  ].slice(0, detail.findings);
  const rows = posted
    .filter((finding) => listed.includes(finding))
    .map((finding) => findingRow(finding, detail.bodyChars));
  const [failed, skipped] = [filesWith(report, 'failed'), filesWith(report, 'skipped')];
  const fixed = report.closed.filter(({ state }) => state === 'fixed').length;
  const footer = [
    `Commit ${shortId(report.head)}`,
    totals(report),
    fixed > 0 && `${fixed} fixed`,
    report.run && `[Full report](${report.run})`,
  ];
  return blocks(
    `### ${inline(report.name)}: ${headline(report)}`,
    rows.join('\n'),
    posted.length > listed.length && `The full report has ${posted.length - listed.length} more.`,
    listed.some(({ placement }) => placement === 'summary') &&
      'To dismiss a finding, comment `/diffpool dismiss` and its id.',
    failed.length > 0 && `**Not reviewed**\n\n${fileList(failed, detail.files)}`,
    ...warnings(report).map((caution) => `> ${inline(shorten(caution, 1000))}`),
    dismissedList(report, detail.findings),
    skipped.length > 0 && details(`${count(skipped.length, 'file')} skipped`, fileList(skipped, detail.files)),
    earlierRunsNote(report),
    `<sub>${footer.filter(Boolean).join(' · ')}</sub>`,
  );
}
