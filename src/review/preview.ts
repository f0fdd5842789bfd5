import { type Chunk, ChunkQueue } from '../chunking/queue.js';
import { isReadWhole, maxChunkChars, REQUEST_OVERHEAD_CHARS, targetChunkChars } from '../chunking/sizing.js';
import { sliceOf } from '../diff/file-slice.js';
import { promptChars } from '../llm/conversation.js';
import { estimatePromptTokens } from '../llm/tokens.js';
import { CHECK_INSTRUCTIONS } from '../prompts/instructions.js';
import type { PromptBuilder } from '../prompts/prompt-builder.js';
import type { ChangeSet } from './change-set.js';
import { RequestBuilder, type ReviewRequest } from './request-builder.js';

export interface PlannedRequest {
  chunk: Chunk;
  request: ReviewRequest;
  /** The input tokens of its first request. That is all if the model asks for nothing and finds nothing. */
  tokens: number;
  /** The input tokens of each request if the model asks twice for all that it may, and finds much. */
  worstCase: number[];
}

// For the upper estimate: characters of diff for each finding, and of code and text in its check.
const CHECKS = { diffCharsEach: 4000, min: 2, chars: 12_000 };

/** The review requests that a run would send if every slot were free and the model kept an even pace. */
export async function* previewRequests(
  change: ChangeSet,
  prompts: PromptBuilder,
  { slots, maxCodeChars, verify }: { slots: number; maxCodeChars: number; verify: boolean },
): AsyncGenerator<PlannedRequest> {
  const queue = new ChunkQueue(
    change.reviewable.map((file) => sliceOf(file)),
    maxCodeChars,
  );
  const total = queue.size;
  const requestBuilder = new RequestBuilder(change.codebase, prompts);
  let busy: number[] = [];
  for (;;) {
    const wanted = targetChunkChars({ total, queued: queue.size, slots, busy }, maxCodeChars);
    const { chunk } = queue.take(wanted, maxChunkChars(total, maxCodeChars)) ?? {};
    if (!chunk) return;
    const request = await requestBuilder.build(chunk, maxCodeChars, isReadWhole(total, maxCodeChars));
    const { prompt, codeChars } = request.open(true);
    const tokens = estimatePromptTokens(prompt);
    const toTokens = (chars: number): number => Math.round((chars * tokens) / promptChars(prompt));
    const [first = 0, second = 0] = request.allowances;
    const followUps = [first, Math.min(first + second, maxCodeChars - codeChars)].map(
      (chars) => tokens + toTokens(chars),
    );
    const checkCount = verify ? Math.max(CHECKS.min, Math.round(request.diffChars / CHECKS.diffCharsEach)) : 0;
    const checkTokens = toTokens(CHECK_INSTRUCTIONS.length + change.guidelines.general.length + CHECKS.chars);
    yield {
      chunk,
      request,
      tokens,
      worstCase: [tokens, ...followUps, ...new Array<number>(checkCount).fill(checkTokens)],
    };

    const waited = busy.length < slots ? 0 : Math.min(...busy);
    busy = [
      ...busy.map((left) => left - waited).filter((left) => left > 0),
      request.diffChars + REQUEST_OVERHEAD_CHARS,
    ];
  }
}
