import { Runner } from './github/runner.js';
import { Step } from './github/step.js';
import { readTrigger } from './github/trigger.js';
import { readInputs } from './settings/inputs.js';
import { explain } from './support/errors.js';
import { withRuntime } from './support/runtime.js';

export async function main(): Promise<void> {
  const runner = new Runner();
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
      new Step({ runner, env, inputs, trigger, runtime, scratch, cancelled }).run(),
    );
  } catch (error) {
    runner.setOutputs('unavailable');
    runner.fail(explain(error));
  }
}
