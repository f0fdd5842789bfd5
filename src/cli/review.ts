import { describeCommits, openLocalRange } from '../git/local.js';
import { type History, NO_HISTORY } from '../history/history.js';
import type { Host, ReviewTarget } from '../host.js';
import { runPipeline } from '../pipeline.js';
import { FORMATS } from '../report/formats.js';
import { gateFailure } from '../report/gate.js';
import { buildReport } from '../report/report.js';
import type { RunResult } from '../report/run-result.js';
import { terminalReport } from '../report/terminal.js';
import type { ProgressListener } from '../review/coverage.js';
import { requireModels } from './models.js';
import type { CommandContext, ProgressBar } from './terminal.js';

export async function review(context: CommandContext): Promise<void> {
  const { inputs, runtime } = context;
  const host = new TerminalHost(context);
  await runPipeline(host, { inputs, models: requireModels(inputs) }, runtime).finally(() => host.stopProgress());
}

/** Reviews commits of the local repository and prints the report. It keeps no history. */
export class TerminalHost implements Host {
  #progress?: ProgressBar;

  constructor(private readonly context: CommandContext) {}

  async open(): Promise<ReviewTarget> {
    const { folder, flags, scratch, terminal } = this.context;
    const range = await openLocalRange(folder, flags, scratch);
    const description = await describeCommits(range);
    this.#progress = terminal.startProgress();
    return { range, description };
  }

  async readHistory(): Promise<History> {
    return NO_HISTORY;
  }

  readonly onProgress: ProgressListener = (share, files, totalFiles) => {
    this.#progress?.update(share, files, totalFiles);
  };

  async publish(result: RunResult): Promise<void> {
    const { inputs, flags, terminal, runtime } = this.context;
    this.stopProgress();
    const report = runtime.redactor.redactAll(buildReport(result, { name: inputs.name, earlierRuns: [] }, false));
    terminal.print(flags.format === 'text' ? terminalReport(report, terminal.colour) : FORMATS[flags.format](report));
    if (!report.files.length) {
      terminal.info('There are no changes between --base and --head. Uncommitted changes are not reviewed.');
    }
    const failure = gateFailure(report, result.rules.failOn, inputs['fail-on-incomplete']);
    if (failure) terminal.fail(failure);
  }

  stopProgress(): void {
    this.#progress?.stop();
    this.#progress = undefined;
  }
}
