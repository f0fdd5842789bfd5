import type { Chunk } from '../chunking/queue.js';
import type { Codebase } from '../context/codebase.js';
import { type Context, chooseContext, NO_CONTEXT } from '../context/context.js';
import { ContextBudget } from '../context/context-budget.js';
import type { ChangedFile } from '../diff/changes.js';
import { sizeOf, sliceOf } from '../diff/file-slice.js';
import type { Prompt } from '../llm/adapters/adapter.js';
import type { PromptBuilder } from '../prompts/prompt-builder.js';

export interface ReviewRequest {
  prompt: Prompt;
  context: Context;
  /** Characters of diff and context. */
  size: number;
}

export interface FollowUp {
  needs: string[];
  mayAsk: boolean;
}

/** Makes a chunk into a request, with its share of the run's context. */
export class RequestBuilder {
  readonly #ration: ContextBudget;

  constructor(
    private readonly codebase: Codebase,
    private readonly prompts: PromptBuilder,
    files: readonly ChangedFile[],
  ) {
    this.#ration = new ContextBudget(files.map((file) => sliceOf(file)));
  }

  /** `limit` bounds diff and context together. What the model asks for may use all of it. */
  async build(chunk: Chunk, limit: number, followUp?: FollowUp): Promise<ReviewRequest> {
    const diffChars = sizeOf(chunk.slices);
    const room = Math.max(0, Math.min(limit, chunk.ceiling ?? limit) - diffChars);
    const allowance = this.#ration.allowance(chunk.slices, room);
    if (followUp) allowance.most = room;
    const context = chunk.bare
      ? NO_CONTEXT
      : await chooseContext(this.codebase, chunk.slices, allowance, followUp?.needs);
    if (!followUp) this.#ration.spend(chunk.slices, context.size);
    return { prompt: this.prompts.review(chunk.slices, context, followUp), context, size: diffChars + context.size };
  }

  /** Returns a request's context to the ration, since its chunk will be cut anew. */
  withdraw(chunk: Chunk, request: ReviewRequest): void {
    this.#ration.refund(chunk.slices, request.context.size);
  }
}
