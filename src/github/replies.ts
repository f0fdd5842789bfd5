// Has the model answer a person's reply in a finding's thread.
import { readRules } from '../config/base-config.js';
import { mayDismiss } from '../findings/decisions.js';
import { loadEarlierFindings } from '../history/history.js';
import { LlmClient } from '../llm/client.js';
import type { Settings } from '../pipeline.js';
import type { ThreadMessage } from '../prompts/reply-prompt.js';
import { paragraphs } from '../report/comments.js';
import { prose } from '../report/escape.js';
import { suggestionIn } from '../report/thread-comment.js';
import { loadChange } from '../review/change-set.js';
import { answerReply } from '../review/reply-answerer.js';
import type { Runtime } from '../util/runtime.js';
import { notAllowedNote } from './command-answers.js';
import { asReason } from './commands.js';
import type { GitHubHost } from './host.js';
import { readAnswer } from './markers.js';
import type { FindingThread, PullRequestHistory } from './pull-request-history.js';
import { ownWords, withoutQuotedMail } from './quoted-text.js';
import type { Responder } from './responder.js';
import type { TriggerComment } from './trigger.js';

export interface ReplyContext {
  readonly host: GitHubHost;
  readonly history: PullRequestHistory;
  readonly comment: TriggerComment;
  readonly responder: Responder;
  readonly settings: Settings;
  readonly runtime: Runtime;
}

export interface ReplyOutcome {
  readonly kind: 'ignored' | 'answered' | 'withdrawn' | 'failed';
  /** For the log. */
  readonly message: string;
  readonly cost?: number | null;
}

export async function handleReply(context: ReplyContext, thread: FindingThread): Promise<ReplyOutcome> {
  const { host, history, comment, responder, settings, runtime } = context;
  const { inputs, models } = settings;
  const { range } = await host.open();
  const rules = await readRules(range, inputs);
  if (!rules.replies) return { kind: 'ignored', message: 'The replies rule is off.' };
  const change = await loadChange(range, rules, runtime.redactor);
  const { entries } = await loadEarlierFindings(history, change, rules);
  const entry = entries.find(({ tracked }) => tracked.id === thread.finding.id);
  if (entry?.tracked.state !== 'open' || entry.tracked.byRule || change.filter(entry.tracked.path)) {
    return { kind: 'ignored', message: "Only replies to the model's open findings are answered." };
  }

  const llm = new LlmClient(models, inputs, runtime);
  const suggestion = suggestionIn(thread.text, entry.tracked.body);
  const messages = await messagesIn(context, thread);
  const question = { entry, suggestion, messages, change, language: rules.language };
  const answer = await answerReply(question, llm, inputs, runtime).finally(() => llm.close());
  const { cost } = llm.usage().usage;
  if ('failure' in answer) return { kind: 'failed', message: `The reply was not answered: ${answer.failure}.`, cost };
  if (answer.stance === 'none') return { kind: 'ignored', message: 'The reply needs no answer.', cost };

  const accepts = answer.stance === 'withdraw';
  const withdraws = accepts && mayDismiss(await history.person(comment.author), rules.dismissBy);
  const text = paragraphs(
    prose(runtime.redactor.redact(answer.message)),
    accepts && `<sub>${withdraws ? 'The finding is withdrawn.' : notAllowedNote(rules.dismissBy)}</sub>`,
  );
  const reason = asReason(runtime.redactor.redact(ownWords(comment.body))) ?? '';
  const isPosted = await responder.answer(text, withdraws ? { by: comment.author, reason } : undefined);
  if (!isPosted) return { kind: 'failed', message: 'The answer to the reply could not be posted.', cost };
  return { kind: withdraws ? 'withdrawn' : 'answered', message: 'The reply was answered.', cost };
}

/** The thread up to the reply. What outsiders and other bots wrote is left out, so that it cannot sway the answer. */
async function messagesIn(
  { history, comment, settings }: ReplyContext,
  thread: FindingThread,
): Promise<ThreadMessage[]> {
  const messages: ThreadMessage[] = [];
  for (const { id, ours, byBot, author, body } of thread.replies) {
    const answer = ours ? readAnswer(settings.inputs.name, body) : undefined;
    if (id === comment.id) break;
    if (answer) messages.push({ text: answer.text });
    else if (!byBot && (await history.person(author)).access !== 'read')
      messages.push({ author, text: withoutQuotedMail(body) });
  }
  return [...messages, { author: comment.author, text: withoutQuotedMail(comment.body) }];
}
