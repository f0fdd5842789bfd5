// Reads "/diffpool ..." comments.
import { oneLine, shorten } from '../util/text.js';
import { ownWords } from './quoted-text.js';

export interface Command {
  readonly verb: 'review' | 'full' | 'dismiss' | 'unknown';
  /** What follows the verb. */
  readonly text: string;
}

export interface DismissArguments {
  /** Empty when the command names no finding. */
  readonly ids: string[];
  readonly reason?: string;
}

const VERBS = ['review', 'full', 'dismiss'] as const;
const MAX_REASON_CHARS = 500;
const MAX_COMMAND_CHARS = 4000;
const LEADING_ID = /^(?:[\s,;:&]|and\s)*[`#([<"'“]*([0-9a-f]{8})[`)\]>"'”]*(?![\p{L}\p{N}_])/iu;

export function readCommand(body: string): Command | undefined {
  const start = ownWords(body).slice(0, MAX_COMMAND_CHARS);
  const [, word, text = ''] = /^`?\/diffpool(?![\w/-]):?[^\S\n]*([\w-]*)`?(.*)/is.exec(start) ?? [];
  if (word === undefined) return undefined;
  return { verb: VERBS.find((verb) => verb === word.toLowerCase()) ?? 'unknown', text };
}

/** What a person wrote, on one line. The placeholder that our comments show is no reason. */
export function asReason(text: string): string | undefined {
  const reason = oneLine(text).replace(/^[ :;,.`–—-]* |^[:;,.`]$|^REASON`?$/, '');
  return shorten(reason, MAX_REASON_CHARS) || undefined;
}

/**
 * Ids stand before the reason. A word counts as one only if a finding has it, or if the command has nothing else to go
 * by. `threadId` is the id of the finding in whose thread the command stands.
 */
export function readDismissArguments(text: string, known: ReadonlySet<string>, threadId?: string): DismissArguments {
  const ids: string[] = [];
  let rest = text;
  for (let match = LEADING_ID.exec(rest); match; match = LEADING_ID.exec(rest)) {
    const id = (match[1] as string).toLowerCase();
    const after = rest.slice(match[0].length);
    const mustBeId = !ids.length && (threadId === undefined || !after.trim());
    if (!known.has(id) && !mustBeId) break;
    ids.push(id);
    rest = after;
  }
  return { ids: ids.length || threadId === undefined ? ids : [threadId], reason: asReason(rest) };
}
