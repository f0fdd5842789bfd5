import { styleText } from 'node:util';
import type { FileReport } from '../review/file-statuses.js';
import { groupBy } from '../util/collections.js';
import { displayPath, oneLine, visible } from '../util/text.js';
import { wrapLine } from '../util/wrap.js';
import type { Report, ReportedFinding } from './report.js';
import { filesWith, findingNote, formatLocation, headline, totals, warnings } from './wording.js';

type Style = Parameters<typeof styleText>[0];

const COLOURS = { high: 'red', medium: 'yellow', low: 'blue' } as const;
// What an 80-column terminal leaves beside the gutter.
const TEXT_COLUMNS = 71;

export function terminalReport(report: Report, colour: boolean): string {
  const paint = (style: Style, text: string): string => (colour ? styleText(style, text) : text);
  // The gutter stops a line from starting with "::", which a CI runner would read as a command.
  const withGutter = (text: string, margin = ''): string[] =>
    visible(text)
      .split('\n')
      .map((line) => `${paint('dim', `${margin.padStart(6)} │`)} ${line}`.trimEnd());
  const findingLines = (finding: ReportedFinding): string[] => [
    `${paint(COLOURS[finding.severity], finding.severity.toUpperCase().padEnd(6))} ${paint('bold', oneLine(finding.title))}`,
    ...withGutter(formatLocation(finding), 'at'),
    ...finding.code.flatMap((line, index) => withGutter(line, String(finding.startLine + index))),
    ...withGutter(`\n${wrap([finding.body, findingNote(finding) ?? []].flat().join('\n'))}`),
    ...(finding.suggestion ? [...withGutter(''), ...withGutter(finding.suggestion.code, 'fix')] : []),
    '',
  ];
  const fileLines = (heading: string, files: FileReport[]): string[] =>
    [...groupBy(files, ({ reason }) => reason)].flatMap(([reason, group]) => [
      `${heading}: ${oneLine(reason ?? '')}`,
      ...group.flatMap(({ path }) => withGutter(displayPath(path))),
      '',
    ]);
  const discarded = report.findings.filter(({ placement }) => placement === 'discarded').length;
  const lines = [
    ...report.findings.filter(({ placement }) => placement !== 'discarded').flatMap(findingLines),
    ...fileLines('Skipped', filesWith(report, 'skipped')),
    ...fileLines(paint('red', 'Not reviewed'), filesWith(report, 'failed')),
    ...warnings(report).map((warning) => paint('yellow', oneLine(warning))),
    paint('bold', headline(report)),
    paint('dim', `${totals(report)}${discarded ? ` · ${discarded} discarded (see --format json)` : ''}`),
  ];
  return `${lines.join('\n').replaceAll('##[', '## [')}\n`;
}

function wrap(text: string): string {
  return text
    .split('\n')
    .flatMap((line) => wrapLine(line, TEXT_COLUMNS))
    .join('\n');
}
