import { describeCommits, openLocalRange } from '../git/local.js';
import { NO_HISTORY } from '../history/history.js';
import { runPipeline } from '../pipeline.js';
import { FORMATS } from '../report/formats.js';
import { buildReport, failureOf } from '../report/report.js';
import { terminalReport } from '../report/terminal.js';
import { requireModels } from './models.js';
import type { CommandContext } from './terminal.js';

export async function review({ inputs, flags, terminal, runtime, scratch, folder }: CommandContext): Promise<void> {
  const candidates = requireModels(inputs);
  const range = await openLocalRange(folder, flags, scratch);
  const job = { inputs, candidates, range, about: await describeCommits(range), readHistory: async () => NO_HISTORY };
  const outcome = await terminal.withProgress((onProgress) => runPipeline({ ...job, onProgress }, runtime));
  const report = runtime.redactor.redactAll(buildReport(outcome, { name: inputs.name, earlierRuns: [] }, false));
  terminal.print(flags.format === 'text' ? terminalReport(report, terminal.colour) : FORMATS[flags.format](report));
  if (!report.files.length)
    terminal.info('--head has no commit that --base lacks. Uncommitted changes are not reviewed.');
  const failure = failureOf(report, outcome.rules.failOn, inputs['fail-on-incomplete']);
  if (failure) terminal.fail(failure);
}
