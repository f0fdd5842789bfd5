import { count } from '../util/text.js';
import { blocks, details, dismissedList, earlierRunsNote, fileList, severityLabel } from './comments.js';
import { codeBlock, codeSpan, inline, prose, tableCell } from './escape.js';
import type { Report, ReportedFinding } from './report.js';
import { filesWith, formatLocation, headline, qualifiers, shortId, totals, warnings } from './wording.js';

function table(header: string[], rows: (string | number)[][]): string | false {
  const line = (cells: (string | number)[]): string =>
    `| ${cells.map((cell) => tableCell(String(cell))).join(' | ')} |`;
  return rows.length > 0 && [line(header), `|${' --- |'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}

function section(finding: ReportedFinding): string {
  const note = qualifiers(finding);
  return blocks(
    `#### ${severityLabel(finding)}: ${inline(finding.title)}`,
    codeSpan(formatLocation(finding)),
    finding.code.length > 0 && codeBlock(finding.code.join('\n')),
    prose(finding.body),
    finding.suggestion && `Suggested:\n\n${codeBlock(finding.suggestion.code)}`,
    note && `> ${inline(note)}`,
  );
}

/** The whole report, or as many findings and files of it as `most` allows. */
export function markdownReport(report: Report, most = Number.POSITIVE_INFINITY): string {
  const shown = report.findings.slice(0, most);
  const discarded = shown.filter(({ placement }) => placement === 'discarded');
  const [failed, skipped] = [filesWith(report, 'failed'), filesWith(report, 'skipped')];
  const files = Math.min(most, report.files.length);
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
  ]);
  return `${blocks(
    `## ${inline(report.name)}: ${headline(report)}`,
    `Commit ${shortId(report.head)}, from merge base ${shortId(report.base)} · ${totals(report)}`,
    ...warnings(report).map((caution) => `> ${inline(caution)}`),
    failed.length > 0 && `### Not reviewed\n\n${fileList(failed, files)}`,
    ...shown.filter(({ placement }) => placement !== 'discarded').map(section),
    report.findings.length > shown.length && `report.json has ${report.findings.length - shown.length} more.`,
    earlierRunsNote(report),
    dismissedList(report, most),
    discarded.length > 0 &&
      details(`${count(discarded.length, 'finding')} discarded`, blocks(...discarded.map(section))),
    skipped.length > 0 && details(`${count(skipped.length, 'file')} skipped`, fileList(skipped, files)),
    table(['Key', 'Requests', '429s', 'Cooling', 'State', 'Reason'], keys),
    table(['Model', 'Requests', 'Input tokens', 'Output tokens'], models),
  )}\n`;
}
