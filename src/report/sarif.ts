import type { Severity } from '../util/severity.js';
import type { Report } from './report.js';
import { filesWith } from './wording.js';

const LEVELS: Record<Severity, string> = { high: 'error', medium: 'warning', low: 'note' };

// SARIF messages use brackets for links, and a backslash to escape them.
const message = (text: string): { text: string } => ({ text: text.replace(/[[\]\\]/g, '\\$&') });
const uriOf = (path: string): string => path.split('/').map(encodeURIComponent).join('/');

/** SARIF 2.1.0, with the open findings. */
export function sarifReport(report: Report): object {
  const rules = Object.entries(LEVELS).map(([id, level]) => ({
    id,
    shortDescription: { text: `A defect of ${id} severity` },
    defaultConfiguration: { level },
  }));
  const results = report.findings
    .filter(({ open }) => open)
    .map(({ fingerprint, path, side, startLine, line, severity, title, body }) => ({
      ruleId: severity,
      level: LEVELS[severity],
      message: message(`${title}${side === 'LEFT' ? ` (removed line ${line})` : ''}\n\n${body}`),
      // A removed line is not in the head's file, so the result points at line 1.
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: uriOf(path) },
            region: side === 'LEFT' ? { startLine: 1 } : { startLine, endLine: line },
          },
        },
      ],
      // Code scanning reads only the first of these.
      partialFingerprints: fingerprint && { primaryLocationLineHash: `${fingerprint}:1`, 'diffpool/v1': fingerprint },
    }));
  const notifications = filesWith(report, 'failed').map(({ path, reason }) => ({
    level: 'error',
    message: message(`${path} was not reviewed: ${reason}`),
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'diffpool', version: report.diffpool, rules } },
        automationDetails: { id: `${report.name}/` },
        invocations: [
          {
            executionSuccessful: report.status === 'complete' || report.status === 'skipped',
            toolExecutionNotifications: notifications,
          },
        ],
        results,
      },
    ],
  };
}
