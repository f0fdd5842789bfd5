import { describeCommits } from '../git/local.js';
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
import { Progress } from './progress.js';
import { noChangesMessage, openRange } from './range.js';
import type { CommandContext } from './terminal.js';

export async function review(context: CommandContext): Promise<void> {
  const { inputs, runtime } = context;
  const settings = { inputs, models: requireModels(inputs) };
  const progress = new Progress(context.terminal);
  const watched = { ...runtime, watchRequests: progress.watchRequests };
  await runPipeline(new TerminalHost(context, progress), settings, watched).finally(() => progress.stop());
}

/** Reviews a change in the local repository and prints the report. It keeps no history. */
class TerminalHost implements Host {
  constructor(
    private readonly context: CommandContext,
    private readonly progress: Progress,
  ) {}

  async open(): Promise<ReviewTarget> {
    const range = await openRange(this.context);
    return { range, description: await describeCommits(range) };
  }

  async readHistory(): Promise<History> {
    return NO_HISTORY;
  }

  readonly onProgress: ProgressListener = (share, files, totalFiles) => {
    this.progress.update(share, files, totalFiles);
  };

  async publish(result: RunResult): Promise<void> {
    const { inputs, flags, terminal, runtime } = this.context;
    this.progress.stop();
    const report = runtime.redactor.redactAll(buildReport(result, { name: inputs.name, earlierRuns: [] }, false));
    terminal.print(flags.format === 'text' ? terminalReport(report, terminal.colour) : FORMATS[flags.format](report));
    if (!report.files.length) terminal.info(noChangesMessage(flags));
    const failure = gateFailure(report, result.record.gate);
    if (failure) terminal.fail(failure);
  }
}
