// Carries out a command from someone with write access, and answers it.
import { checkCommand, whyNotDismissed } from './command-answers.js';
import type { Command } from './commands.js';
import { ClosedPullRequest } from './pull-request.js';
import type { Responder } from './responder.js';
import { type Run, runReview } from './run-review.js';
import type { TriggerComment } from './trigger.js';

const READ_ONLY_THREAD =
  "GitHub gives a read-only token to a run started in a fork's thread. Comment /diffpool review in the conversation, which also applies the dismissals made in threads.";

export async function runCommand(
  run: Run,
  command: Command,
  comment: TriggerComment,
  responder: Responder,
): Promise<void> {
  const { host, runner, noSecrets, trigger } = run;
  const history = await host.history?.initial;
  if (!history) {
    if (host.history) await responder.react('confused');
    if (command.verb === 'unknown') runner.skip('Unknown /diffpool command.');
    else await runReview(run);
    return;
  }
  const check = checkCommand(command, comment, history);
  if (check.kind === 'for-another-reviewer') return runner.skip("The command is about another reviewer's finding.");
  if (check.kind === 'invalid') {
    await responder.refuse(history, check.answer);
    return runner.skip(check.answer);
  }
  if (trigger.withoutSecrets === 'fork' && noSecrets) {
    await responder.react('eyes');
    if (responder.isForbidden) {
      runner.notice(READ_ONLY_THREAD);
      return runner.setOutputs('skipped');
    }
  }
  if (command.verb !== 'dismiss') {
    await Promise.all([
      noSecrets ? responder.refuse(history, `${noSecrets}.`) : responder.react('eyes'),
      runReview(run),
    ]);
    return;
  }
  const result = await runReview(run).catch(async (error) => {
    if (!(error instanceof ClosedPullRequest)) await responder.react('confused');
    throw error;
  });
  const refusal = result && whyNotDismissed(check.ids, result);
  await (refusal ? responder.refuse(history, refusal) : responder.react('+1'));
}
