import { readModels } from '../config/models.js';
import { runPipeline } from '../pipeline.js';
import type { ActionContext } from './action-context.js';
import { GitHubHost } from './host.js';
import { noSecretsReason, resultWithoutSecrets } from './no-secrets.js';

/** Runs the action on the pull request that the trigger names. */
export async function reviewPullRequest(context: ActionContext): Promise<void> {
  const { runner, inputs, trigger, runtime } = context;
  const noSecrets = noSecretsReason(trigger, inputs);
  const host = new GitHubHost(context, { postComments: inputs.comment && !noSecrets });
  if (trigger.commandAuthor !== undefined && !(await host.canWrite(trigger.commandAuthor))) {
    return runner.skip('Only people with write access can give /diffpool commands.');
  }
  try {
    if (noSecrets) {
      const { range } = await host.open();
      runner.notice(`Not reviewed: ${noSecrets}.`);
      await host.publish(await resultWithoutSecrets(range, inputs, noSecrets));
    } else {
      const settings = { inputs: { ...inputs, full: inputs.full || trigger.full }, models: readModels(inputs) };
      await runPipeline(host, settings, runtime);
    }
  } catch (error) {
    await host.setStatus('error', 'The review could not run');
    throw error;
  }
}
