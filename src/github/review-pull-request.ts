// Does what the workflow's event asks for: a review, a command, or an answer to a reply.
import { BrokenConfigError } from '../config/base-config.js';
import { readModels } from '../config/models.js';
import { runPipeline, type Settings } from '../pipeline.js';
import type { RunResult } from '../report/run-result.js';
import { type ActionContext, createClient } from './action-context.js';
import { checkCommand, whyNotDismissed } from './command-answers.js';
import type { Command } from './commands.js';
import { setCommitStatus } from './commit-status.js';
import { repairsConfig } from './config-repair.js';
import { GitHubHost } from './host.js';
import { noSecretsReason } from './no-secrets.js';
import { accessReader, ClosedPullRequest } from './pull-request.js';
import { handleReply } from './replies.js';
import { Responder } from './responder.js';
import { readTrigger, type Trigger, type TriggerComment } from './trigger.js';

interface Run extends ActionContext {
  readonly trigger: Trigger;
  readonly host: GitHubHost;
  readonly noSecrets?: string;
}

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
    if (!comment || !responder) await review(run);
    else if ((await ref.accessOf(comment.author)) === 'read')
      runner.skip('Only people with write access are answered.');
    else if (comment.command) await runCommand(run, comment.command, comment, responder);
    else await answerReply(run, comment, responder);
  } catch (error) {
    if (!(error instanceof ClosedPullRequest)) throw error;
    if (comment?.command && inputs.comment) await responder?.refuse(await run.host.history?.initial, error.message);
    runner.skip(error.message);
  }
}

function settingsOf({ inputs, trigger, noSecrets }: Run): Settings {
  return {
    inputs: { ...inputs, full: inputs.full || trigger.comment?.command?.verb === 'full' },
    models: noSecrets ? [] : readModels(inputs),
    isPullRequestEvent: trigger.isPullRequestEvent,
    withoutReview: noSecrets,
  };
}

/** Returns nothing if the pull request was skipped. */
async function review(run: Run): Promise<RunResult | undefined> {
  const { host, runner, inputs, runtime, noSecrets } = run;
  try {
    const result = await runPipeline(host, settingsOf(run), runtime);
    if (noSecrets && result.files.some(({ reason }) => reason === noSecrets))
      runner.notice(`Not reviewed: ${noSecrets}.`);
    return result;
  } catch (error) {
    if (error instanceof ClosedPullRequest) throw error;
    if (error instanceof BrokenConfigError && (await repairsConfig((await host.open()).range, inputs))) {
      await host.setStatus({ state: 'success', description: 'This change only repairs the config file' });
      runner.skip("The base branch's config file is broken, and this pull request only repairs it.");
      return undefined;
    }
    await host.setErrorStatus();
    throw error;
  }
}

async function runCommand(run: Run, command: Command, comment: TriggerComment, responder: Responder): Promise<void> {
  const { host, runner, noSecrets } = run;
  const history = await host.history?.initial;
  if (!history) {
    if (command.verb === 'unknown') runner.skip('Unknown /diffpool command.');
    else await review(run);
    return;
  }
  const check = checkCommand(command, comment, history);
  if (check.kind === 'for-another-reviewer') return runner.skip("The command is about another reviewer's finding.");
  if (check.kind === 'invalid') {
    await responder.refuse(history, check.answer);
    return runner.skip(check.answer);
  }
  if (command.verb !== 'dismiss') {
    await Promise.all([noSecrets ? responder.refuse(history, `${noSecrets}.`) : responder.react('eyes'), review(run)]);
    return;
  }
  const result = await review(run).catch(async (error) => {
    if (!(error instanceof ClosedPullRequest)) await responder.react('confused');
    throw error;
  });
  const refusal = result && whyNotDismissed(check.ids, result);
  await (refusal ? responder.refuse(history, refusal) : responder.react('+1'));
}

/** A reply never starts a review. After a withdrawal, the result of this commit's review is published again. */
async function answerReply(run: Run, comment: TriggerComment, responder: Responder): Promise<void> {
  const { host, runner, inputs, runtime, noSecrets } = run;
  const history = await host.history?.initial;
  const thread = history?.threads.find(({ commentId }) => commentId === comment.thread);
  if (!history || !thread) return runner.skip("The reply is not in one of this reviewer's threads.");
  if (!responder.mayAnswer(history)) return runner.skip('The reply has its answer, or its thread has had five.');
  if (inputs.replies === false) return runner.skip('The replies rule is off.');
  if (noSecrets) return runner.skip('This run has no keys, so the reply cannot be answered.');

  const settings = settingsOf(run);
  const { kind, message, cost } = await handleReply({ host, history, comment, responder, settings, runtime }, thread);
  runner.info(message);
  // A review that is under way, or the next one, reads the withdrawal from the thread.
  const latest = kind === 'withdrawn' ? await host.history?.read() : undefined;
  if (latest?.state?.head === (await host.open()).range.head) {
    await runPipeline(host, { ...settings, withoutReview: 'a reply does not start a review' }, runtime);
  } else {
    runner.setOutputs(kind === 'failed' ? 'unavailable' : 'skipped');
    if (kind === 'failed' && inputs['fail-on-incomplete']) runner.fail(message);
  }
  runner.setCost(cost === undefined ? 0 : cost);
}
