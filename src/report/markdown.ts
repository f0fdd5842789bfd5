import { count, dollars } from '../util/text.js';
import { details, dismissedList, earlierRunsNote, fileList, link, paragraphs, severityLabel } from './comments.js';
import { codeBlock, codeSpan, inline, prose, tableCell } from './escape.js';
import type { Report, ReportedFinding } from './report.js';
import { filesWith, findingNote, formatLocation, headline, shortId, totals, warnings } from './wording.js';

function table(header: string[], rows: (string | number)[][]): string | false {
  const line = (cells: (string | number)[]): string =>
    `| ${cells.map((cell) => tableCell(String(cell))).join(' | ')} |`;
  return rows.length > 0 && [line(header), `|${' --- |'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}

function findingSection(finding: ReportedFinding): string {
  const note = findingNote(finding);
  return paragraphs(
    `#### ${severityLabel(finding)}: ${inline(finding.title)}`,
    codeSpan(formatLocation(finding)),
    finding.code.length > 0 && codeBlock(finding.code.join('\n')),
    prose(finding.body),
    finding.suggestion && `Suggested:\n\n${codeBlock(finding.suggestion.code)}`,
    note && `> ${inline(note)}`,
    finding.dismissedBefore && link('The earlier dismissal', finding.dismissedBefore.url),
  );
}

/** The report as Markdown, with at most `limit` findings and files. */
export function markdownReport(report: Report, limit = Number.POSITIVE_INFINITY): string {
  const shown = report.findings.slice(0, limit);
  const discarded = shown.filter(({ placement }) => placement === 'discarded');
  const failed = filesWith(report, 'failed');
  const skipped = filesWith(report, 'skipped');
  const fileLimit = Math.min(limit, report.files.length);
  const { lookups = [] } = report;
  const lookupRows = lookups
    .slice(0, limit)
    .map(({ by, item, note }) => `- ${by}: ${codeSpan(item)}${note ? ` (${inline(note)})` : ''}`);
  const keys = report.keys.map((key) => [
    key.label.replace('#', 'key '),
    key.requests,
    key.rateLimits,
    `${key.coolingSeconds} s`,
    key.state,
    key.reason ?? '',
  ]);
  const models = Object.entries(report.usage.byModel).map(([model, usage]) => [
    model,
    usage.requests,
    usage.inputTokens,
    usage.outputTokens,
    typeof usage.cost === 'number' ? dollars(usage.cost) : 'unknown',
  ]);
  return `${paragraphs(
    `## ${inline(report.name)}: ${headline(report)}`,
    `Commit ${shortId(report.head)}, from merge base ${shortId(report.base)} · ${totals(report)}`,
    ...warnings(report).map((warning) => `> ${inline(warning)}`),
    failed.length > 0 && `### Not reviewed\n\n${fileList(failed, fileLimit)}`,
    ...shown.filter(({ placement }) => placement !== 'discarded').map(findingSection),
    report.findings.length > shown.length && `report.json has ${report.findings.length - shown.length} more.`,
    earlierRunsNote(report),
    dismissedList(report, limit),
    discarded.length > 0 &&
      details(`${count(discarded.length, 'finding')} discarded`, paragraphs(...discarded.map(findingSection))),
    skipped.length > 0 && details(`${count(skipped.length, 'file')} skipped`, fileList(skipped, fileLimit)),
    lookups.length > 0 && details(`The model asked for ${count(lookups.length, 'thing')}`, lookupRows.join('\n')),
    table(['Key', 'Requests', '429s', 'Cooling', 'State', 'Reason'], keys),
    table(['Model', 'Requests', 'Input tokens', 'Output tokens', 'Cost'], models),
  )}\n`;
}
