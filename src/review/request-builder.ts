import type { Chunk } from '../chunking/queue.js';
import type { Codebase } from '../context/codebase.js';
import { initialContext } from '../context/initial-context.js';
import { sizeOf } from '../diff/file-slice.js';
import type { PromptBuilder } from '../prompts/prompt-builder.js';
import { cached } from '../util/collections.js';
import type { Conversation } from './follow-up.js';

/** A chunk with its context, before it is decided whether the model may ask for more. */
export interface ReviewRequest {
  diffChars: number;
  contextChars: number;
  /** Characters of code that each follow-up may add. */
  allowances: number[];
  open(mayAsk: boolean): Conversation;
}

// Context may be half of the diff's size, and more for a small one. It never takes more than half of the free room.
const CONTEXT = { share: 0.5, minChars: 8000, minCharsWhenWhole: 16_000 };
// For a change that is read whole. A chunk of a larger one gets about its own size, scaled in the same way.
const ALLOWANCES = { first: 36_000, second: 20_000, minFirst: 12_000 };

export class RequestBuilder {
  constructor(
    private readonly codebase: Codebase,
    private readonly prompts: PromptBuilder,
  ) {}

  /** `limit` bounds all code in the conversation. */
  async build(chunk: Chunk, limit: number, isWholeChange: boolean): Promise<ReviewRequest> {
    const diffChars = sizeOf(chunk.slices);
    const free = Math.min(limit, chunk.ceiling ?? limit) - diffChars;
    const wanted = Math.max(diffChars * CONTEXT.share, isWholeChange ? CONTEXT.minCharsWhenWhole : CONTEXT.minChars);
    const context = await initialContext(
      this.codebase,
      chunk.slices,
      chunk.withoutContext ? 0 : Math.min(wanted, free / 2),
    );
    const code = { changes: chunk.slices, excerpts: context.excerpts() };

    const codeChars = diffChars + context.size;
    const first = isWholeChange ? ALLOWANCES.first : Math.max(ALLOWANCES.minFirst, diffChars);
    const second = (first * ALLOWANCES.second) / ALLOWANCES.first;
    const opened = new Map<boolean, Conversation>();
    return {
      diffChars,
      contextChars: context.size,
      allowances: [first, second].map((chars) => Math.min(chars, limit - codeChars)),
      open: (mayAsk) =>
        cached(opened, mayAsk, () => ({
          prompt: this.prompts.review(code, mayAsk),
          shown: context.shown(),
          codeChars,
        })),
    };
  }
}
