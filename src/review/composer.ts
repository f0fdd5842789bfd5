import type { Codebase } from '../context/codebase.js';
import { type Context, chooseContext, NO_CONTEXT } from '../context/context.js';
import { Ration } from '../context/ration.js';
import type { ChangedFile } from '../diff/changes.js';
import type { Prompt } from '../models/wires/wire.js';
import { partOf, sizeOf } from '../plan/parts.js';
import type { Chunk } from '../plan/queue.js';
import type { Prompts } from './prompts.js';

export interface Request {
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
export class Composer {
  readonly #ration: Ration;

  constructor(
    private readonly codebase: Codebase,
    private readonly prompts: Prompts,
    files: readonly ChangedFile[],
  ) {
    this.#ration = new Ration(files.map((file) => partOf(file)));
  }

  /** `limit` bounds diff and context together. What the model asks for may use all of it. */
  async compose(chunk: Chunk, limit: number, followUp?: FollowUp): Promise<Request> {
    const diffChars = sizeOf(chunk.parts);
    const room = Math.max(0, Math.min(limit, chunk.ceiling ?? limit) - diffChars);
    const allowance = this.#ration.allowance(chunk.parts, room);
    if (followUp) allowance.most = room;
    const context = chunk.bare
      ? NO_CONTEXT
      : await chooseContext(this.codebase, chunk.parts, allowance, followUp?.needs);
    if (!followUp) this.#ration.spend(chunk.parts, context.size);
    return { prompt: this.prompts.review(chunk.parts, context, followUp), context, size: diffChars + context.size };
  }

  /** Returns a request's context to the ration, since its chunk will be cut anew. */
  withdraw(chunk: Chunk, request: Request): void {
    this.#ration.refund(chunk.parts, request.context.size);
  }
}
