import { runPipeline } from '../pipeline.js';
import { countOpen } from '../report/gate.js';
import { UserError } from '../util/errors.js';
import { threadAt } from './pull-request-history.js';
import { handleReply } from './replies.js';
import type { Responder } from './responder.js';
import { type Run, settingsOf } from './run-review.js';
import type { TriggerComment } from './trigger.js';

/** A reply never starts a review. After a withdrawal, the result of this commit's review is published again. */
export async function runReply(run: Run, comment: TriggerComment, responder: Responder): Promise<void> {
  const { host, runner, inputs, runtime, noSecrets } = run;
  const history = await host.history?.initial;
  if (host.history && !history) {
    throw new UserError(`The thread cannot be read (${host.history.error}), so the reply was not answered. Run again.`);
  }
  const thread = history && threadAt(history, comment.thread);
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
    const counts = history.state && countOpen(history.state);
    runner.setOutputs(kind === 'failed' ? 'unavailable' : 'skipped', { counts });
    if (kind === 'failed' && inputs['fail-on-incomplete']) runner.fail(message);
  }
  runner.setCost(cost === undefined ? 0 : cost);
}
