// What started this run, and which pull request it is about.
import type { context } from '@actions/github';
import * as z from 'zod';
import { UserError } from '../util/errors.js';
import { type Command, readCommand } from './commands.js';
import { hasMarker } from './markers.js';

const user = z.object({ login: z.string(), type: z.string().optional() }).nullish();
const sha = z.string().regex(/^[0-9a-f]{40,64}$/);
const side = z.object({ ref: z.string(), sha, repo: z.object({ full_name: z.string() }).nullish() });
const pullSchema = z.object({ number: z.number(), user, base: side, head: side });
const commentSchema = z.object({
  id: z.number(),
  body: z.string(),
  user,
  html_url: z.string().optional(),
  in_reply_to_id: z.number().nullish(),
});

const payloadSchema = z.object({
  action: z.string().optional(),
  pull_request: pullSchema.optional(),
  issue: z.object({ number: z.number(), pull_request: z.unknown().optional() }).optional(),
  comment: commentSchema.optional(),
  merge_group: z.object({ head_sha: sha }).optional(),
});

/** A command, or a reply in a thread. */
export interface TriggerComment {
  readonly id: number;
  readonly body: string;
  readonly author: string;
  readonly url?: string;
  /** The id of its thread's first comment. Missing in the conversation. */
  readonly thread?: number;
  readonly command?: Command;
}

export interface Trigger {
  readonly number: number;
  /** True for `pull_request` and `pull_request_target`. */
  readonly isPullRequestEvent: boolean;
  /** From the event, if it has them. The run's check belongs to this head, even if newer commits exist. */
  readonly head?: string;
  readonly baseBranch?: string;
  /** Why GitHub gives this run no secrets. */
  readonly withoutSecrets?: 'fork' | 'Dependabot';
  readonly comment?: TriggerComment;
}

export interface Skip {
  readonly skip: string;
  /** A merge queue's commit, which needs a commit status all the same. */
  readonly queuedCommit?: string;
}

type Workflow = Pick<typeof context, 'eventName' | 'payload' | 'actor'>;

export function readTrigger(workflow: Workflow, number: number | undefined): Trigger | Skip {
  const { eventName: event } = workflow;
  const { action, pull_request: pull, issue, comment, merge_group: group } = payloadSchema.parse(workflow.payload);
  if (event === 'merge_group') {
    return { skip: 'Pull requests in a merge queue have already been reviewed.', queuedCommit: group?.head_sha };
  }
  const withoutSecrets = pull && whyNoSecrets(workflow, pull);
  if (comment) {
    const target = pull?.number ?? (issue?.pull_request ? issue.number : undefined);
    const said = action === 'created' || action === undefined ? readComment(comment, pull !== undefined) : undefined;
    if (!said || !target) return { skip: 'The comment is not a /diffpool command or a reply by a person.' };
    return { number: target, isPullRequestEvent: false, withoutSecrets, comment: said };
  }
  if (pull && (number ?? pull.number) === pull.number) {
    const isPullRequestEvent = event === 'pull_request' || event === 'pull_request_target';
    return { number: pull.number, isPullRequestEvent, head: pull.head.sha, baseBranch: pull.base.ref, withoutSecrets };
  }
  if (number === undefined) {
    throw new UserError(`pr-number is empty, and a ${event} event does not name a pull request. Set pr-number.`);
  }
  return { number, isPullRequestEvent: false };
}

function whyNoSecrets({ eventName, actor }: Workflow, pull: z.output<typeof pullSchema>): Trigger['withoutSecrets'] {
  if (eventName !== 'pull_request_target' && pull.head.repo?.full_name !== pull.base.repo?.full_name) return 'fork';
  return [actor, pull.user?.login].includes('dependabot[bot]') ? 'Dependabot' : undefined;
}

/** With a person's token our own comments look like theirs, so a marker counts as a bot too. */
function readComment(comment: z.output<typeof commentSchema>, inThread: boolean): TriggerComment | undefined {
  const { id, body, user: author, html_url: url, in_reply_to_id: parent } = comment;
  if (!author || author.type === 'Bot' || author.login.endsWith('[bot]') || hasMarker(body)) return undefined;
  const command = readCommand(body);
  if (!command && !parent) return undefined;
  return { id, body, author: author.login, url, thread: inThread ? (parent ?? id) : undefined, command };
}
