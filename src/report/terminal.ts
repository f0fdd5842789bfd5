import { styleText } from 'node:util';
import type { FileReport } from '../review/file-statuses.js';
import { groupBy } from '../util/collections.js';
import { displayPath, oneLine, visible } from '../util/text.js';
import type { Report, ReportedFinding } from './report.js';
import { filesWith, formatLocation, headline, qualifiers, totals, warnings } from './wording.js';

type Style = Parameters<typeof styleText>[0];

const COLOURS = { high: 'red', medium: 'yellow', low: 'blue' } as const;

export function terminalReport(report: Report, colour: boolean): string {
  const paint = (style: Style, text: string): string => (colour ? styleText(style, text) : text);
  // The bar keeps a line from starting with "::", which a CI runner would take for a command.
  const barred = (text: string, margin = ''): string[] =>
    visible(text)
      .split('\n')
      .map((line) => `${paint('dim', `${margin.padStart(6)} │`)} ${line}`.trimEnd());
  const finding = (found: ReportedFinding): string[] => [
    `${paint(COLOURS[found.severity], found.severity.toUpperCase().padEnd(6))} ${paint('bold', oneLine(found.title))}`,
    ...barred(formatLocation(found), 'at'),
    ...found.code.flatMap((line, index) => barred(line, String(found.startLine + index))),
    ...barred(`\n${wrap([found.body, qualifiers(found) ?? []].flat().join('\n'))}`),
    ...(found.suggestion ? [...barred(''), ...barred(found.suggestion.code, 'fix')] : []),
    '',
  ];
  const files = (heading: string, all: FileReport[]): string[] =>
    [...groupBy(all, ({ reason }) => reason)].flatMap(([reason, some]) => [
      `${heading}: ${oneLine(reason ?? '')}`,
      ...some.flatMap(({ path }) => barred(displayPath(path))),
      '',
    ]);
  const discarded = report.findings.filter(({ placement }) => placement === 'discarded').length;
  const lines = [
    ...report.findings.filter(({ placement }) => placement !== 'discarded').flatMap(finding),
    ...files('Skipped', filesWith(report, 'skipped')),
    ...files(paint('red', 'Not reviewed'), filesWith(report, 'failed')),
    ...warnings(report).map((caution) => paint('yellow', oneLine(caution))),
    paint('bold', headline(report)),
    paint('dim', `${totals(report)}${discarded ? ` · ${discarded} discarded (see --format json)` : ''}`),
  ];
  return `${lines.join('\n').replaceAll('##[', '## [')}\n`;
}

function wrap(text: string): string {
  return text.replace(/(?=.{91})(.{1,90}) /g, '$1\n');
}
