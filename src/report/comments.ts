// The summary comment's Markdown.

import type { FileReport } from '../review/file-statuses.js';
import { groupBy } from '../util/collections.js';
import { count, displayPath, shorten } from '../util/text.js';
import { codeSpan, inline } from './escape.js';
import type { ClosedFinding, Report, ReportedFinding } from './report.js';
import { closedCounts, filesWith, formatLocation, headline, shortId, totals, warnings } from './wording.js';

/** Limits that keep the summary within GitHub's size for a comment. */
export interface SummaryLimits {
  bodyChars: number;
  findings: number;
  files: number;
}

export function severityLabel({ severity }: Pick<ReportedFinding, 'severity'>): string {
  return `**${severity.charAt(0).toUpperCase()}${severity.slice(1)}**`;
}

/** Joins the parts that are present into Markdown paragraphs. */
export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function details(summary: string, body: string): string {
  return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

/** `text` is Markdown, and `url` an address that GitHub gave us. */
export function link(text: string, url: string | undefined): string {
  return url
    ? `[${text}](${url.replace(/[\s()<>]/g, (char) => `%${char.charCodeAt(0).toString(16).padStart(2, '0')}`)})`
    : text;
}

/** Lists files grouped by reason, naming about `limit` of them in all. */
export function fileList(files: readonly FileReport[], limit: number): string {
  const groups = [...groupBy(files, ({ reason }) => reason ?? '')].slice(0, Math.max(1, limit));
  const rows = groups.map(([reason, all]) => {
    const shown = all
      .slice(0, Math.ceil(limit / groups.length))
      .map(({ path }) => codeSpan(shorten(displayPath(path), 200)));
    const hidden = all.length - shown.length;
    const noun = shown.length ? 'more file' : 'file';
    const more = hidden > 0 ? [count(hidden, noun)] : [];
    return `- ${inline(shorten(reason, 1000))}: ${[...shown, ...more].join(', ')}`;
  });
  return rows.join('\n');
}

function place(finding: ReportedFinding | ClosedFinding): string {
  return link(codeSpan(shorten(formatLocation(finding), 200)), finding.url);
}

function findingRow(finding: ReportedFinding, bodyChars: number): string {
  const tags = [finding.id && codeSpan(finding.id), finding.check?.result === 'unverified' && 'unverified']
    .filter(Boolean)
    .join(', ');
  const row = `- ${severityLabel(finding)} ${place(finding)} ${inline(finding.title)} (${tags})`;
  return finding.placement === 'summary' && bodyChars && finding.body
    ? `${row}\\\n  ${inline(shorten(finding.body, bodyChars))}`
    : row;
}

export function earlierRunsNote({ earlierRuns }: Report): string | false {
  const links = earlierRuns.map((url, index) => link(String(index + 1), url));
  return links.length > 0 && `More unposted findings are in the artifacts of these runs: ${links.join(', ')}.`;
}

export function dismissedList({ closed }: Report, limit: number): string {
  const byPeople = closed.filter(({ dismissedBy }) => dismissedBy !== undefined).slice(0, limit);
  const rows = byPeople.map((finding) => {
    const { state, dismissedBy = '', title, reason } = finding;
    const who =
      state === 'dismissed'
        ? `${codeSpan(dismissedBy)} dismissed`
        : `After a reply from ${codeSpan(dismissedBy)}, withdrew`;
    return `- ${who} ${place(finding)} ${inline(title)}${reason ? ` (${inline(shorten(reason, 200))})` : ''}`;
  });
  return rows.join('\n');
}

export function summaryComment(report: Report, limits: SummaryLimits): string {
  const posted = report.findings.filter(({ placement }) => placement === 'inline' || placement === 'summary');
  // Findings without a thread are the last to be left out, since only the summary shows them.
  const listed = [
    ...posted.filter(({ placement }) => placement === 'summary'),
    ...posted.filter(({ placement }) => placement === 'inline'),
  ].slice(0, limits.findings);
  const rows = posted
    .filter((finding) => listed.includes(finding))
    .map((finding) => findingRow(finding, limits.bodyChars));
  const failed = filesWith(report, 'failed');
  const skipped = filesWith(report, 'skipped');
  const footer = [
    `Commit ${shortId(report.head)}`,
    totals(report),
    closedCounts(report.closed),
    report.run && link('Full report', `${report.run}#artifacts`),
  ];
  return paragraphs(
    `### ${inline(report.name)}: ${headline(report)}`,
    rows.join('\n'),
    posted.length > listed.length &&
      `There is no room here for ${count(posted.length - listed.length, 'more finding')}. The full report lists them all.`,
    listed.some(({ placement }) => placement === 'summary') &&
      'To dismiss a finding, comment `/diffpool dismiss` with its id and your reason.',
    failed.length > 0 && `**Not reviewed**\n\n${fileList(failed, limits.files)}`,
    ...warnings(report).map((warning) => `> ${inline(shorten(warning, 1000))}`),
    dismissedList(report, limits.findings),
    skipped.length > 0 && details(`${count(skipped.length, 'file')} skipped`, fileList(skipped, limits.files)),
    earlierRunsNote(report),
    `<sub>${footer.filter(Boolean).join(' · ')}</sub>`,
  );
}
