import { setImmediate } from 'node:timers/promises';
import { type InFlightRequest, InFlightRequests } from '../chunking/in-flight-requests.js';
import { type Chunk, ChunkQueue } from '../chunking/queue.js';
import { mostDiffChars, SMALLEST_CHUNK, targetSize } from '../chunking/sizing.js';
import type { ChangedFile } from '../diff/changes.js';
import { type FileSlice, sizeOf } from '../diff/file-slice.js';
import type { LlmClient } from '../llm/client.js';
import { promptChars } from '../llm/conversation.js';
import type { LlmResult } from '../llm/retry-loop.js';
import { parseReview, type ReviewReply } from '../prompts/replies.js';
import type { Runtime } from '../util/runtime.js';
import type { Coverage, FileFailure } from './coverage.js';
import type { FindingCollector } from './finding-collector.js';
import type { FollowUp, RequestBuilder, ReviewRequest } from './request-builder.js';

export interface DispatcherDeps extends Runtime {
  llm: LlmClient;
  requestBuilder: RequestBuilder;
  collector: FindingCollector;
  coverage: Coverage;
  maxChunkChars: number;
}

const PRIORITY = { followUp: 1, review: 2 };
const MOST_FOLLOW_UPS = 2;
// Below this, a request that is too large or cut off is not divided again.
const SMALLEST_REQUEST = { tooLarge: 1000, cutOff: 3000 };

/** Keeps every slot busy: one chunk always waits for a key, and the next is cut when that one leaves. */
export class Dispatcher {
  readonly #queue: ChunkQueue;
  readonly #flight: InFlightRequests;
  readonly #tasks = new Set<Promise<void>>();
  #maxChars: number;
  /** What a request holds beside diff and context. */
  #framingChars = 0;
  #wake = (): void => {};
  #crash?: { error: unknown };

  constructor(
    files: readonly ChangedFile[],
    private readonly tools: DispatcherDeps,
  ) {
    this.#maxChars = tools.maxChunkChars;
    this.#queue = new ChunkQueue(files, mostDiffChars(this.#maxChars));
    this.#flight = new InFlightRequests(tools.clock);
  }

  async run(): Promise<void> {
    while ((this.#queue.size > 0 || this.#tasks.size > 0) && !this.#crash) {
      if (this.#queue.size > 0) await this.#dispatch();
      else {
        await new Promise<void>((wake) => {
          this.#wake = wake;
        });
      }
    }
    if (this.#crash) throw this.#crash.error;
  }

  /** Runs work beside the dispatching, which does not end before it. */
  track(work: Promise<unknown>): void {
    const task = work
      .catch((error: unknown) => {
        this.#crash ??= { error };
      })
      .then(() => {
        this.#tasks.delete(task);
        this.#wake();
      });
    this.#tasks.add(task);
  }

  async #dispatch(): Promise<void> {
    const { llm, requestBuilder, coverage, clock, deadline, signal } = this.tools;
    const hopeless = signal.aborted ? String(signal.reason) : llm.unavailableReason();
    if (hopeless) return coverage.fail(this.#queue.drain(), { reason: hopeless, general: true });
    const limit = this.#limit();
    const most = mostDiffChars(limit);
    const even = targetSize(this.#queue.size, llm.capacity().slots, this.#flight.workLeft(), most);
    // Near the end of a budget, a smaller chunk that finishes beats a larger one that does not.
    const affordable = mostDiffChars(llm.affordableChars() - this.#framingChars);
    const wanted = Math.min(
      even,
      Math.max(SMALLEST_CHUNK, Math.min(affordable, this.#flight.reach(deadline - clock.now()) / 2)),
    );
    const taken = this.#queue.take(wanted, most);
    if (!taken) return;
    const request = await requestBuilder.build(taken.chunk, limit);
    this.#framingChars = promptChars(request.prompt) - request.size;
    await new Promise<void>((sent) => this.track(this.#review(taken.chunk, taken.pieces, request, sent).finally(sent)));
    // Lets the request reach its socket before the next is composed.
    await setImmediate();
  }

  /** The most diff and context that a request may hold now. */
  #limit(): number {
    const windowChars = this.tools.llm.capacity().maxPromptChars - this.#framingChars - 300;
    return Math.max(SMALLEST_REQUEST.tooLarge, Math.min(this.#maxChars, windowChars));
  }

  async #review(chunk: Chunk, pieces: Chunk[], request: ReviewRequest, onSent: () => void): Promise<void> {
    const diffChars = sizeOf(chunk.slices);
    const divisible = (smallest: number): boolean =>
      request.size > smallest && (chunk.ceiling ?? Number.POSITIVE_INFINITY) > smallest;
    let inFlight: InFlightRequest | undefined;
    const answer = await this.tools.llm.ask({
      prompt: request.prompt,
      read: parseReview,
      priority: PRIORITY.review,
      backlog: this.#queue.size / mostDiffChars(this.#limit()),
      handles: {
        busy: true,
        tooLarge: divisible(SMALLEST_REQUEST.tooLarge),
        cutOff: divisible(SMALLEST_REQUEST.cutOff),
        filtered: chunk.slices.length > 1 || request.context.size > 0,
      },
      onSent: () => {
        inFlight?.finish(false);
        inFlight = this.#flight.start(diffChars);
        onSent();
      },
    });
    inFlight?.finish(answer.kind === 'answered');
    if (answer.kind === 'answered') return this.#followUp(chunk, request, answer.value);
    if (answer.kind === 'failed') return this.tools.coverage.fail(chunk.slices, answer);
    this.tools.requestBuilder.withdraw(chunk, request);
    this.#queue.putBack(...this.#recut(chunk, pieces, request, answer));
  }

  #recut(
    chunk: Chunk,
    pieces: Chunk[],
    request: ReviewRequest,
    answer: Exclude<LlmResult<unknown>, { kind: 'answered' | 'failed' }>,
  ): Chunk[] {
    if (answer.kind === 'busy') return pieces;
    if (answer.kind === 'filtered') {
      const half = Math.ceil(chunk.slices.length / 2);
      const halves: FileSlice[][] = [chunk.slices.slice(0, half), chunk.slices.slice(half)];
      return chunk.slices.length > 1
        ? halves.map((slices) => ({ ...chunk, slices, isolated: true }))
        : [{ ...chunk, isolated: true, bare: true }];
    }
    const framing = promptChars(request.prompt) - request.size;
    const smaller =
      answer.kind === 'too-large' ? Math.min(answer.maxChars - framing, request.size * 0.9) : request.size * 0.7;
    // A model that runs out of output once is likely to again.
    if (answer.kind === 'cut-off') this.#maxChars = Math.min(this.#maxChars, Math.max(smaller, 1.5 * SMALLEST_CHUNK));
    return [{ ...chunk, ceiling: Math.max(SMALLEST_REQUEST.tooLarge, smaller) }];
  }

  /** Takes the reply's findings, and asks again with what the model wants to see. */
  async #followUp(chunk: Chunk, first: ReviewRequest, firstReply: ReviewReply): Promise<void> {
    const { coverage, collector } = this.tools;
    coverage.answers += 1;
    const needs: string[] = [];
    let [request, reply] = [first, firstReply];
    for (let round = 1; ; round++) {
      const shown = new Set(
        [...chunk.slices.map(({ file }) => file), ...request.context.excerpts].map(({ path }) => path),
      );
      for (const raw of reply.claims ?? []) this.track(collector.accept(raw, [...shown], [...needs]));
      const fresh = reply.needs.filter((need) => !needs.includes(need));
      if (!fresh.length || round > MOST_FOLLOW_UPS) break;
      needs.unshift(...fresh);
      const next = await this.#askAgain(chunk, { needs, mayAsk: round < MOST_FOLLOW_UPS });
      if ('reason' in next) return coverage.fail(chunk.slices, next);
      [request, reply] = next;
    }
    if (reply.claims) coverage.cover(chunk.slices);
    else
      coverage.fail(chunk.slices, {
        reason: 'the model kept asking for more code, and gave no review',
        general: false,
      });
  }

  /** A follow-up that is too large loses context, and never part of its diff. */
  async #askAgain(
    chunk: Chunk,
    followUp: FollowUp,
    limit = this.#limit(),
  ): Promise<[ReviewRequest, ReviewReply] | FileFailure> {
    const request = await this.tools.requestBuilder.build(chunk, limit, followUp);
    const handles = { tooLarge: request.context.size > 0 };
    const answer = await this.tools.llm.ask({
      prompt: request.prompt,
      read: parseReview,
      priority: PRIORITY.followUp,
      handles,
    });
    if (answer.kind === 'answered') return [request, answer.value];
    return answer.kind === 'failed'
      ? answer
      : this.#askAgain(chunk, followUp, Math.min(this.#limit(), request.size * 0.7));
  }
}
