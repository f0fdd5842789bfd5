import type { Codebase } from '../context/codebase.js';
import type { ShownLines } from '../context/excerpts.js';
import { readRequestedCode } from '../context/requested-code.js';
import type { Prompt } from '../llm/adapters/adapter.js';
import type { LlmClient } from '../llm/client.js';
import { promptChars } from '../llm/conversation.js';
import type { LlmRequest, LlmResult } from '../llm/llm-request.js';
import { followUpMessage } from '../prompts/sections.js';

/** A conversation as it stands at its latest request. */
export interface Conversation {
  prompt: Prompt;
  shown: ShownLines;
  /** Characters of code in all of its messages. */
  codeChars: number;
}

/** One thing that a model asked for. */
export interface LookupRecord {
  by: 'review' | 'check';
  item: string;
  /** Set when it was not shown in full, such as "not found". */
  note?: string;
}

export interface FollowUp<T> extends Pick<LlmRequest<T>, 'read' | 'preferKey'> {
  by: LookupRecord['by'];
  /** What the model replied, without any reasoning around it. */
  reply: { need: readonly string[] };
  /** The file that the conversation is mostly about. */
  from: string;
  /** The most characters of code to add. */
  allowance: number;
  mayAsk: boolean;
  schema(mayAsk: boolean): Prompt['schema'];
}

/** Lower goes first. Started work goes ahead of new chunks, so that none of it is left for the end. */
export const PRIORITY = { started: 1, newChunk: 2 };
// Room in the model's window for the headings and notes of a follow-up.
const MESSAGE_CHARS = 1000;
// Tokens for each character vary a little from one prompt to the next.
const BUDGET_SHARE = 0.95;
// A follow-up that was too long is sent with at most this share of its code. Less than the minimum is not worth sending.
const SHRINK = { share: 0.7, minChars: 300 };

/** Sends follow-ups. They only append to a conversation, so that the provider's cache can serve the rest. */
export class FollowUpSender {
  readonly lookups: LookupRecord[] = [];

  constructor(
    private readonly llm: LlmClient,
    private readonly codebase: Codebase,
    private readonly maxCodeChars: number,
  ) {}

  async send<T>(
    before: Conversation,
    followUp: FollowUp<T>,
  ): Promise<{ conversation: Conversation; result: LlmResult<T> }> {
    const { by, reply, from, mayAsk, read, preferKey } = followUp;
    const assistant = JSON.stringify(reply);
    const fixedChars = promptChars(before.prompt) + assistant.length + MESSAGE_CHARS;
    let room = Math.min(followUp.allowance, this.maxCodeChars - before.codeChars);
    for (;;) {
      // The budget was reserved from estimates. If it fell short, less code is better than an unreviewed chunk.
      const maxChars = Math.min(this.llm.capacity().maxPromptChars, this.llm.affordableChars() * BUDGET_SHARE);
      room = Math.min(room, maxChars - fixedChars);
      const code = await readRequestedCode(this.codebase, { items: reply.need, from, shown: before.shown, room });
      const turns = [...(before.prompt.turns ?? []), { assistant, user: followUpMessage(code, mayAsk) }];
      const prompt = { ...before.prompt, turns, schema: followUp.schema(mayAsk), cacheBreakpoint: false };
      const handles = { tooLarge: code.size > 0, filtered: code.size > 0 };
      const result = await this.llm.ask({ prompt, read, preferKey, priority: PRIORITY.started, handles });
      if (result.kind === 'answered' || result.kind === 'failed') {
        const noteOn = (item: string): string | undefined => code.notes.find((note) => note.item === item)?.note;
        this.lookups.push(...reply.need.map((item) => ({ by, item, note: noteOn(item) })));
        return { conversation: { prompt, shown: code.shown, codeChars: before.codeChars + code.size }, result };
      }
      room = result.kind === 'filtered' || code.size < SHRINK.minChars ? 0 : code.size * SHRINK.share;
    }
  }
}
