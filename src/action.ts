import { readInputs } from './config/inputs.js';
import { GitHubHost } from './github/host.js';
import { ActionsRunner } from './github/runner.js';
import { readTrigger } from './github/trigger.js';
import { explain } from './util/errors.js';
import { withRuntime } from './util/runtime.js';

export async function main(): Promise<void> {
  const runner = new ActionsRunner();
  try {
    const inputs = readInputs(runner.inputs(), runner.redactor);
    const env = runner.environment();
    const trigger = readTrigger(env.GITHUB_EVENT_NAME, env.payload, env.GITHUB_ACTOR, inputs['pr-number']);
    if ('skip' in trigger) return runner.skip(trigger.skip);
    const options = {
      log: runner,
      redactor: runner.redactor,
      budgetSeconds: inputs['time-budget'],
      temp: env.RUNNER_TEMP,
    };
    await withRuntime(options, (runtime, scratch, cancelled) =>
      new GitHubHost({ runner, env, inputs, trigger, runtime, scratch, cancelled }).run(),
    );
  } catch (error) {
    runner.setOutputs('unavailable');
    runner.fail(explain(error));
  }
}
