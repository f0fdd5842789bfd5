// What started this run, and which pull request it is about.
import type { context } from '@actions/github';
import * as z from 'zod';
import type { Dismissal } from '../findings/states.js';
import { UserError } from '../util/errors.js';

const user = z.object({ login: z.string() }).nullish();
const side = z.object({
  ref: z.string(),
  sha: z.string().regex(/^[0-9a-f]{40,64}$/),
  repo: z.object({ full_name: z.string() }).nullish(),
});

const payloadSchema = z.object({
  action: z.string().optional(),
  pull_request: z.object({ number: z.number(), user, base: side, head: side }).optional(),
  issue: z.object({ number: z.number(), pull_request: z.unknown().optional() }).optional(),
  comment: z.object({ id: z.number(), body: z.string(), user }).optional(),
});

export interface Trigger {
  number: number;
  /** From the event, if it has them. The run's check belongs to this head, even if newer commits exist. */
  head?: string;
  baseBranch?: string;
  /** Why GitHub gives this run no secrets. */
  withoutSecrets?: 'fork' | 'Dependabot';
  /** A comment's author, who must have write access. */
  commandAuthor?: string;
  full: boolean;
  dismissals: Dismissal[];
}

export type Command = { verb: 'review' | 'full' } | { verb: 'dismiss'; ids: string[] };

export function readCommand(body: string): Command | undefined {
  const [, verb, rest = ''] = /^\s*\/diffpool[ \t]+(review|full|dismiss)\b(.*)/i.exec(body) ?? [];
  const word = verb?.toLowerCase();
  if (word === 'review' || word === 'full') return { verb: word };
  const ids = rest.toLowerCase().match(/\b[0-9a-f]{8}\b/g);
  return ids ? { verb: 'dismiss', ids } : undefined;
}

export function readTrigger(
  { eventName: event, payload, actor }: Pick<typeof context, 'eventName' | 'payload' | 'actor'>,
  number: number | undefined,
): Trigger | { skip: string } {
  if (event === 'merge_group') return { skip: 'Pull requests in a merge queue have already been reviewed.' };
  const { action, pull_request: pull, issue, comment } = payloadSchema.parse(payload);
  if (comment) {
    const command = action === 'created' || action === undefined ? readCommand(comment.body) : undefined;
    const target = pull?.number ?? (issue?.pull_request ? issue.number : undefined);
    if (!command || !target) return { skip: 'The comment is not a /diffpool command on a pull request.' };
    const by = comment.user?.login ?? '';
    const dismissals = command.verb === 'dismiss' ? command.ids.map((id) => ({ id, by, comment: comment.id })) : [];
    return { number: target, commandAuthor: by, full: command.verb === 'full', dismissals };
  }
  if (pull && (number ?? pull.number) === pull.number) {
    const fromFork = event === 'pull_request' && pull.head.repo?.full_name !== pull.base.repo?.full_name;
    const byDependabot = [actor, pull.user?.login].includes('dependabot[bot]');
    let withoutSecrets: Trigger['withoutSecrets'];
    if (fromFork) withoutSecrets = 'fork';
    else if (byDependabot) withoutSecrets = 'Dependabot';
    return {
      number: pull.number,
      head: pull.head.sha,
      baseBranch: pull.base.ref,
      withoutSecrets,
      full: false,
      dismissals: [],
    };
  }
  if (number === undefined)
    throw new UserError(`pr-number is empty, and a ${event} event does not name a pull request. Set pr-number.`);
  return { number, full: false, dismissals: [] };
}
