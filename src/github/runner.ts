// The step's inputs, outputs, log, annotations and job summary.
import * as core from '@actions/core';
import type { RawInputs } from '../config/inputs.js';
import type { RuleSource } from '../config/rules.js';
import { INPUT_NAMES } from '../config/schema.js';
import { markdownReport } from '../report/markdown.js';
import type { Report } from '../report/report.js';
import { rulesTable } from '../report/rules-table.js';
import type { ProgressListener } from '../review/coverage.js';
import type { RunStatus } from '../review/file-statuses.js';
import { UserError } from '../util/errors.js';
import { type Log, logLine } from '../util/log.js';
import { Redactor } from '../util/redactor.js';
import { SEVERITIES } from '../util/severity.js';
import { count, shorten } from '../util/text.js';

const MAX_SUMMARY_BYTES = 1_000_000;
const MAX_ANNOTATIONS_PER_LEVEL = 8;

const REQUIRED_VARIABLES = [
  'GITHUB_EVENT_NAME',
  'GITHUB_EVENT_PATH',
  'GITHUB_REPOSITORY',
  'GITHUB_SERVER_URL',
  'GITHUB_API_URL',
  'GITHUB_GRAPHQL_URL',
  'GITHUB_RUN_ID',
];

export interface RunnerFolders {
  readonly workspace?: string;
  readonly temp: string;
}

export interface Outputs {
  readonly counts?: Report['counts'];
  readonly reportPath?: string;
  readonly cost?: number | null;
}

export class ActionsRunner implements Log {
  readonly redactor = new Redactor(core.setSecret);

  inputs(): RawInputs {
    return Object.fromEntries(INPUT_NAMES.map((name) => [name, core.getInput(name, { trimWhitespace: false })]));
  }

  /** Throws when the process is not running in GitHub Actions. */
  folders(): RunnerFolders {
    const { GITHUB_WORKSPACE: workspace, RUNNER_TEMP: temp } = process.env;
    const missing = REQUIRED_VARIABLES.find((name) => process.env[name] === undefined);
    if (missing || temp === undefined) {
      throw new UserError(`${missing ?? 'RUNNER_TEMP'} is not set. Outside GitHub Actions, use "diffpool review".`);
    }
    return { workspace, temp };
  }

  info(message: string): void {
    core.info(logLine(this.redactor, message));
  }

  notice(message: string): void {
    core.notice(logLine(this.redactor, message));
  }

  warn(message: string): void {
    core.warning(logLine(this.redactor, message));
  }

  fail(message: string): void {
    core.setFailed(logLine(this.redactor, message));
  }

  /** Logs a line for each tenth of the diff. */
  progress(): ProgressListener {
    let logged = 0;
    return (share, files, totalFiles) => {
      const tenth = Math.floor(share * 10);
      if (tenth > logged)
        this.info(`Reviewed ${Math.floor(share * 100)}% of the diff: ${files} of ${count(totalFiles, 'file')}.`);
      logged = tenth;
    };
  }

  skip(reason: string): void {
    this.info(`Skipped. ${reason}`);
    this.setOutputs('skipped');
  }

  setOutputs(status: RunStatus, { counts, reportPath = '', cost = 0 }: Outputs = {}): void {
    core.setOutput('status', status);
    for (const severity of SEVERITIES) core.setOutput(severity, counts?.[severity] ?? 0);
    core.setOutput('report-path', reportPath);
    this.setCost(cost);
  }

  /** Null means that a price is unknown. */
  setCost(cost: number | null): void {
    core.setOutput('cost', cost === null ? '' : cost.toFixed(9).replace(/\.?0+$/, ''));
  }

  /** The runner keeps ten annotations per level, so room is left for the step's own errors and warnings. */
  annotate({ findings }: Report): void {
    for (const high of [true, false]) {
      const shown = findings
        .filter(({ id, severity }) => id && (severity === 'high') === high)
        .slice(0, MAX_ANNOTATIONS_PER_LEVEL);
      for (const { path, side, startLine, line, title, body } of shown) {
        const lines = side === 'RIGHT' ? { startLine, endLine: line } : {};
        (high ? core.error : core.warning)(logLine(this.redactor, shorten(body || title, 4000)), {
          title: logLine(this.redactor, title),
          file: path,
          ...lines,
        });
      }
    }
  }

  /** The runner silently drops a summary that is too large. */
  async writeSummary(report: Report, rules: readonly RuleSource[]): Promise<void> {
    let limit = Math.max(report.findings.length, report.files.length, report.closed.length);
    while (limit > 0 && Buffer.byteLength(markdownReport(report, limit)) > MAX_SUMMARY_BYTES)
      limit = Math.floor(limit * 0.7);
    await core.summary
      .addRaw(markdownReport(report, limit))
      .addRaw(`\n${rulesTable(this.redactor.redactAll(rules))}`)
      .write()
      .catch(() => this.warn('The job summary could not be written. The artifact has the same text.'));
  }
}
