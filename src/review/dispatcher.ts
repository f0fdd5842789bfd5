import { setImmediate } from 'node:timers/promises';
import type { InFlightRequest, InFlightRequests } from '../chunking/in-flight-requests.js';
import type { Chunk, ChunkQueue } from '../chunking/queue.js';
import { isReadWhole, MIN_CHUNK_CHARS, maxChunkChars, maxDiffChars, targetChunkChars } from '../chunking/sizing.js';
import type { LlmClient } from '../llm/client.js';
import { promptChars } from '../llm/conversation.js';
import type { LlmResult } from '../llm/llm-request.js';
import type { Runtime } from '../util/runtime.js';
import type { AskingBudget } from './asking-budget.js';
import type { ChunkReviewer } from './chunk-reviewer.js';
import type { Coverage } from './coverage.js';
import type { FindingCollector } from './finding-collector.js';
import type { RequestBuilder, ReviewRequest } from './request-builder.js';
import type { TaskGroup } from './task-group.js';

export interface DispatcherDeps {
  queue: ChunkQueue;
  inFlight: InFlightRequests;
  llm: LlmClient;
  askingBudget: AskingBudget;
  requestBuilder: RequestBuilder;
  chunkReviewer: ChunkReviewer;
  collector: FindingCollector;
  coverage: Coverage;
  tasks: TaskGroup;
  runtime: Runtime;
  maxCodeChars: number;
  /** Called whenever all that can be sent has been sent. */
  onWaiting(): void;
}

type Refusal = Exclude<LlmResult<unknown>, { kind: 'answered' | 'failed' }>;

// Below this many characters of code, a request that is too large or cut off is not split again.
const MIN_SPLIT_CHARS = { tooLarge: 1000, cutOff: 3000 };
// Room in the model's window for instructions that vary from one request to the next.
const WINDOW_MARGIN_CHARS = 300;

/** Keeps every slot busy: one chunk always waits for a key, and the next is cut when that one has been sent. */
export class Dispatcher {
  readonly #total: number;
  #maxCodeChars: number;
  /** What a request holds besides code. */
  #framingChars = 0;

  constructor(private readonly deps: DispatcherDeps) {
    this.#total = deps.queue.size;
    this.#maxCodeChars = deps.maxCodeChars;
  }

  /** Resolves when the queue is empty and every task has ended. */
  async run(): Promise<void> {
    const { queue, tasks } = this.deps;
    while (queue.size > 0 || !tasks.isIdle) {
      await (queue.size > 0 ? this.#dispatchNext() : tasks.nextEnd());
      tasks.throwIfFailed();
    }
  }

  async #dispatchNext(): Promise<void> {
    const { queue, inFlight, llm, askingBudget, requestBuilder, coverage, tasks, runtime } = this.deps;
    const reason = runtime.signal.aborted ? String(runtime.signal.reason) : llm.unavailableReason();
    if (reason) return coverage.fail(queue.drain(), { reason, general: true });
    const limit = this.#codeLimit();
    const taken = queue.take(this.#wantedChars(limit), maxChunkChars(this.#total, limit));
    if (!taken) return;
    askingBudget.hold(taken.chunk);
    const request = await requestBuilder.build(taken.chunk, limit, isReadWhole(this.#total, limit));
    const { prompt, codeChars } = request.open(true);
    this.#framingChars = promptChars(prompt) - codeChars;
    await new Promise<void>((sent) => tasks.add(this.#review(taken.chunk, taken.pieces, request, sent).finally(sent)));
    // Lets the request reach its socket before more work takes the processor.
    await setImmediate();
    if (queue.size === 0 || inFlight.size >= llm.capacity().slots) this.deps.onWaiting();
  }

  /** The most code that a conversation may hold now. */
  #codeLimit(): number {
    const windowChars = this.deps.llm.capacity().maxPromptChars - this.#framingChars - WINDOW_MARGIN_CHARS;
    return Math.max(MIN_SPLIT_CHARS.tooLarge, Math.min(this.#maxCodeChars, windowChars));
  }

  #wantedChars(limit: number): number {
    const { queue, inFlight, llm, runtime } = this.deps;
    const workload = {
      total: this.#total,
      queued: queue.size,
      slots: llm.capacity().slots,
      busy: inFlight.workLeft(),
      overhead: inFlight.overheadChars(),
    };
    // Near the end of a budget, a smaller chunk that finishes is better than a larger one that does not.
    const affordable = maxDiffChars(llm.affordableChars() - this.#framingChars);
    const inTime = (inFlight.charsWithin(runtime.deadline - runtime.clock.now()) ?? Number.POSITIVE_INFINITY) / 2;
    return Math.min(targetChunkChars(workload, limit), Math.max(MIN_CHUNK_CHARS, Math.min(affordable, inTime)));
  }

  async #review(chunk: Chunk, pieces: Chunk[], request: ReviewRequest, onSent: () => void): Promise<void> {
    const { queue, inFlight, chunkReviewer, collector, coverage, tasks } = this.deps;
    const codeChars = request.diffChars + request.contextChars;
    const splitChars = Math.min(codeChars, chunk.ceiling ?? codeChars);
    let sent: InFlightRequest | undefined;
    const { outcome, findings } = await chunkReviewer.review(chunk, request, {
      backlog: queue.size / maxChunkChars(this.#total, this.#codeLimit()),
      handles: {
        busy: true,
        tooLarge: splitChars > MIN_SPLIT_CHARS.tooLarge,
        cutOff: splitChars > MIN_SPLIT_CHARS.cutOff,
        filtered: chunk.slices.length > 1 || request.contextChars > 0,
      },
      onSent: () => {
        sent?.finish(false);
        sent = inFlight.start(request.diffChars);
        onSent();
      },
      onAsked: () => sent?.asked(),
    });
    sent?.finish(outcome.kind === 'answered');
    for (const finding of findings) tasks.add(collector.add(finding));
    if (outcome.kind === 'answered') coverage.cover(chunk.slices);
    else if (outcome.kind === 'failed') coverage.fail(chunk.slices, outcome);
    else if (outcome.kind === 'busy') queue.putBack(...pieces);
    else queue.putBack(...this.#split(chunk, codeChars, outcome));
  }

  #split(chunk: Chunk, codeChars: number, refusal: Refusal): Chunk[] {
    const { slices } = chunk;
    if (refusal.kind === 'filtered') {
      if (slices.length === 1) return [{ ...chunk, isolated: true, withoutContext: true }];
      const half = Math.ceil(slices.length / 2);
      return [slices.slice(0, half), slices.slice(half)].map((some) => ({ ...chunk, slices: some, isolated: true }));
    }
    const smaller =
      refusal.kind === 'too-large' ? Math.min(refusal.maxChars - this.#framingChars, codeChars * 0.9) : codeChars * 0.7;
    // A model that runs out of output once is likely to do so again.
    if (refusal.kind === 'cut-off')
      this.#maxCodeChars = Math.min(this.#maxCodeChars, Math.max(smaller, 1.5 * MIN_CHUNK_CHARS));
    return [{ ...chunk, ceiling: Math.max(MIN_SPLIT_CHARS.tooLarge, smaller) }];
  }
}
