// Tells whether a command can be carried out, and what to answer if it cannot.
import type { DismissBy } from '../config/schema.js';
import { isClosedByPerson } from '../findings/states.js';
import { postedFindings } from '../history/history.js';
import { codeSpan } from '../report/escape.js';
import type { RunResult } from '../report/run-result.js';
import { type Command, readDismissArguments } from './commands.js';
import { hasMarker } from './markers.js';
import { type PullRequestHistory, threadAt } from './pull-request-history.js';
import type { TriggerComment } from './trigger.js';

export type CommandCheck =
  /** `ids` are the findings to dismiss. */
  { kind: 'valid'; ids: readonly string[] } | { kind: 'invalid'; answer: string } | { kind: 'for-another-reviewer' };

const USAGE = 'The commands are `/diffpool review`, `/diffpool full` and `/diffpool dismiss ID REASON`.';
const WHO_MAY: Record<DismissBy, string> = {
  write: 'someone with write access',
  'non-author': "someone with write access who is not the pull request's author",
  maintain: 'a maintainer or an admin',
};

export function checkCommand(command: Command, comment: TriggerComment, history: PullRequestHistory): CommandCheck {
  if (command.verb === 'review' || command.verb === 'full') return { kind: 'valid', ids: [] };
  const ownThread = threadAt(history, comment.thread);
  const known = new Set(postedFindings(history).map(({ id }) => id));
  const { ids } = readDismissArguments(command.text, known, ownThread?.finding.id);
  const [id] = ids;
  if (command.verb === 'dismiss' && id && known.has(id)) return { kind: 'valid', ids };

  // Several reviewers can share a pull request, and each of them gets every command.
  const byReviewers = [...history.comments, ...history.allThreads.flat()].filter(({ body }) => hasMarker(body));
  const isOthersThread = !ownThread && byReviewers.some((other) => other.id === comment.thread);
  const isOthersId = byReviewers.some(
    ({ body }) => id && !body.startsWith('<!-- diffpool:answer') && body.includes(id),
  );
  if (isOthersThread || (command.verb === 'dismiss' && isOthersId)) return { kind: 'for-another-reviewer' };

  if (command.verb === 'unknown') return { kind: 'invalid', answer: `Unknown command. ${USAGE}` };
  const problem = id ? `No finding has the id ${codeSpan(id)}.` : 'The command names no finding.';
  const remedy = "Give an id from the summary, or use the command in the finding's thread.";
  return { kind: 'invalid', answer: `Nothing was dismissed. ${problem} ${remedy}` };
}

export function notAllowedNote(rule: DismissBy): string {
  return `The finding stays open: with \`dismiss-by: ${rule}\`, only ${WHO_MAY[rule]} can close it.`;
}

/** Why a valid dismiss command had no effect, if it had none. */
export function whyNotDismissed(ids: readonly string[], { findings, rules }: RunResult): string | undefined {
  const other = findings.entries.find(({ tracked }) => ids.includes(tracked.id) && !isClosedByPerson(tracked))?.tracked;
  if (!other) return undefined;
  if (other.state === 'open') return notAllowedNote(rules.dismissBy);
  return `Nothing was dismissed, because the finding ${codeSpan(other.id)} is already ${other.state}.`;
}
