// Does what the workflow's event asks for: a review, a command, or an answer to a reply.
import { type ActionContext, createClient } from './action-context.js';
import { setCommitStatus } from './commit-status.js';
import { GitHubHost } from './host.js';
import { noSecretsReason } from './no-secrets.js';
import { accessReader, ClosedPullRequest } from './pull-request.js';
import { Responder } from './responder.js';
import { runCommand } from './run-command.js';
import { runReview } from './run-review.js';
import { readTrigger } from './trigger.js';

export async function reviewPullRequest(context: ActionContext): Promise<void> {
  const { runner, workflow, inputs } = context;
  const trigger = readTrigger(workflow, inputs['pr-number']);
  if ('skip' in trigger) {
    const passed = { state: 'success', description: 'Reviewed before it was queued' } as const;
    if (trigger.queuedCommit) await setCommitStatus(context, createClient(context), trigger.queuedCommit, passed);
    return runner.skip(trigger.skip);
  }
  const { number, comment } = trigger;
  const client = createClient(context);
  const ref = { client, number, name: inputs.name, comment, accessOf: accessReader(client) };
  const noSecrets = noSecretsReason(trigger, inputs);
  const run = { ...context, trigger, noSecrets, host: new GitHubHost(context, trigger, ref, !noSecrets) };
  const responder = comment && new Responder(ref, comment, runner);
  try {
    if (!comment || !responder) await runReview(run);
    else if ((await ref.accessOf(comment.author)) === 'read')
      runner.skip('Only people with write access are answered.');
    else if (comment.command) await runCommand(run, comment.command, comment, responder);
    else await (await import('./run-reply.js')).runReply(run, comment, responder);
  } catch (error) {
    if (!(error instanceof ClosedPullRequest)) throw error;
    if (comment?.command && inputs.comment) await responder?.refuse(await run.host.history?.initial, error.message);
    runner.skip(error.message);
  }
}
