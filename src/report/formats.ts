import { htmlReport } from './html.js';
import { markdownReport } from './markdown.js';
import type { Report } from './report.js';
import { sarifReport } from './sarif.js';

const json = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;

/** The report's formats, by file extension. The artifact has one file of each. */
export const FORMATS = {
  json,
  md: (report) => markdownReport(report),
  html: htmlReport,
  sarif: (report) => json(sarifReport(report)),
} satisfies Record<string, (report: Report) => string>;
