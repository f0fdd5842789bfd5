import type { Chunk } from '../chunking/queue.js';
import type { AnchorResolver } from '../findings/anchor-resolver.js';
import type { LlmClient } from '../llm/client.js';
import { promptChars } from '../llm/conversation.js';
import type { LlmRequest, LlmResult } from '../llm/llm-request.js';
import { parseReview, type ReviewReply } from '../prompts/replies.js';
import { reviewSchema } from '../prompts/schemas.js';
import type { AskingBudget } from './asking-budget.js';
import { type AnchoredFinding, withLaterRound } from './finding-collector.js';
import { type FollowUpSender, PRIORITY } from './follow-up.js';
import type { ReviewRequest } from './request-builder.js';

export interface ChunkReviewerDeps {
  llm: LlmClient;
  anchors: AnchorResolver;
  followUps: FollowUpSender;
  askingBudget: AskingBudget;
}

/** How the first request is scheduled. */
export interface FirstRequestOptions extends Pick<LlmRequest<unknown>, 'backlog' | 'handles' | 'onSent'> {
  /** Called when a reply asks for more code. */
  onAsked(): void;
}

export interface ChunkResult {
  /** Of the last request. The chunk is reviewed only if that was answered. */
  outcome: LlmResult<unknown>;
  /** Findings of earlier rounds are kept even when a later one fails. */
  findings: AnchoredFinding[];
}

interface Round {
  reply: ReviewReply;
  anchored: AnchoredFinding[];
}

const ONLY_ASKED = 'the model kept asking for more code, and gave no review';
const ONLY_INVENTED = 'all that the model reported was about code that does not exist';
// A cache write costs a quarter more, and a read saves nine tenths, so it pays once about this share is read.
const CACHE_BREAK_EVEN = 0.3;

/** Holds the conversation about one chunk: the first request, and up to two follow-ups with what the model asks for. */
export class ChunkReviewer {
  // The starting values assume that the model asks, as strong models usually do.
  readonly #firstReplies = { all: 2, asked: 2 };

  constructor(private readonly deps: ChunkReviewerDeps) {}

  async review(chunk: Chunk, request: ReviewRequest, options: FirstRequestOptions): Promise<ChunkResult> {
    const { llm, followUps, askingBudget } = this.deps;
    const { backlog, handles, onSent } = options;
    const { allowances } = request;
    const paths = chunk.slices.map(({ file }) => file.path);
    let mayAsk = askingBudget.reserve(chunk, promptChars(request.open(true).prompt), allowances[0] ?? 0);
    let conversation = request.open(mayAsk);
    let refusedFor: string | undefined;
    const read = async (text: string): Promise<Round | undefined> => {
      const round = await this.#read(text, [...new Set([...paths, ...conversation.shown.keys()])], mayAsk);
      refusedFor = typeof round === 'string' ? round : undefined;
      return typeof round === 'string' ? undefined : round;
    };

    const cacheBreakpoint = mayAsk && this.#firstReplies.asked >= CACHE_BREAK_EVEN * this.#firstReplies.all;
    const prompt = { ...conversation.prompt, cacheBreakpoint };
    let result = await llm.ask({ prompt, read, priority: PRIORITY.newChunk, backlog, handles, onSent });
    if (result.kind === 'answered' && mayAsk) {
      this.#firstReplies.all++;
      if (result.value.reply.need.length) this.#firstReplies.asked++;
    }

    let findings: AnchoredFinding[] = [];
    for (let round = 0; result.kind === 'answered'; round++) {
      const { reply, anchored } = result.value;
      findings = withLaterRound(findings, anchored);
      if (!mayAsk || !reply.need.length) break;
      options.onAsked();
      const [allowance = 0, nextAllowance] = allowances.slice(round);
      mayAsk =
        nextAllowance !== undefined &&
        askingBudget.reserve(chunk, promptChars(conversation.prompt) + allowance, nextAllowance);
      const followUp = {
        reply,
        from: paths[0] ?? '',
        allowance,
        mayAsk,
        schema: reviewSchema,
        read,
        preferKey: result.key,
      };
      ({ conversation, result } = await followUps.send(conversation, { ...followUp, by: 'review' }));
    }
    askingBudget.release(chunk);
    return { outcome: result.kind === 'failed' && refusedFor ? { ...result, reason: refusedFor } : result, findings };
  }

  /** A string says why a well-formed reply still is not a review. */
  async #read(text: string, shownPaths: readonly string[], mayAsk: boolean): Promise<Round | string | undefined> {
    const reply = parseReview(text);
    if (!reply) return undefined;
    const anchored: AnchoredFinding[] = [];
    for (const raw of reply.findings) anchored.push({ raw, match: await this.deps.anchors.find(raw, shownPaths) });
    const asks = reply.need.length > 0;
    if ((mayAsk && asks) || anchored.some(({ match }) => match)) return { reply, anchored };
    if (anchored.length) return ONLY_INVENTED;
    return asks ? ONLY_ASKED : { reply, anchored };
  }
}
