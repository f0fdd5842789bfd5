import { readInputs } from './config/inputs.js';
import { reviewPullRequest } from './github/review-pull-request.js';
import { ActionsRunner } from './github/runner.js';
import { explain } from './util/errors.js';
import { withRuntime } from './util/runtime.js';

export async function main(): Promise<void> {
  const runner = new ActionsRunner();
  try {
    const inputs = readInputs(runner.inputs(), runner.redactor);
    const folders = runner.folders();
    // This module reads the event file and the proxy settings as it loads, and can throw while doing so.
    const { context: workflow } = await import('@actions/github');
    const options = {
      log: runner,
      redactor: runner.redactor,
      budgetSeconds: inputs['time-budget'],
      temp: folders.temp,
    };
    await withRuntime(options, (runtime, scratch, cancelled) =>
      reviewPullRequest({ runner, workflow, folders, inputs, runtime, scratch, cancelled }),
    );
  } catch (error) {
    runner.setOutputs('unavailable');
    runner.fail(explain(error));
  }
}
