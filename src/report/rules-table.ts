import type { RuleSource } from '../config/rules.js';
import { oneLine, shorten } from '../util/text.js';
import { tableCell } from './escape.js';

const MAX_VALUE_CHARS = 300;

/** A header, then a row for each rule and layer. Redact the sources first, since long values are cut. */
export function ruleRows(sources: readonly RuleSource[]): string[][] {
  const rows = sources.map(({ rule, value, layer }) => [
    rule,
    layer,
    shorten(oneLine(describeValue(value)), MAX_VALUE_CHARS),
  ]);
  return [['Rule', 'From', 'Value'], ...rows];
}

/** The rules in effect, as a collapsed section of the job summary. */
export function rulesTable(sources: readonly RuleSource[]): string {
  const [header, ...rows] = ruleRows(sources).map((cells) => `| ${cells.map(tableCell).join(' | ')} |`);
  const table = [header, '| --- | --- | --- |', ...rows].join('\n');
  return `<details><summary>Rules in effect</summary>\n\n${table}\n\n</details>\n`;
}

function describeValue(value: RuleSource['value']): string {
  if (!Array.isArray(value)) return String(value);
  return value
    .map((item) => (typeof item === 'string' ? item : `${item.paths.join(', ')}: ${item.instructions}`))
    .join(', ');
}
