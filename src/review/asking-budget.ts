import type { InFlightRequests } from '../chunking/in-flight-requests.js';
import type { Chunk, ChunkQueue } from '../chunking/queue.js';
import { sizeOf } from '../diff/file-slice.js';
import type { LlmClient } from '../llm/client.js';
import { sum } from '../util/collections.js';
import type { Runtime } from '../util/runtime.js';

// Characters that the token budget pays for each character of diff, with instructions, context, output and checks.
const COST_OF_DIFF = 2;
// The model's speed is unknown until it has answered. With less time left than this, one round is all that is safe.
const MIN_MS_FOR_ASKING = 30_000;
// The time that is left must suffice for this many times the work that is left.
const TIME_MARGIN = 2.5;

/** Decides whether the model may ask for more code. When tokens or time are short, reading every line comes first. */
export class AskingBudget {
  /** What each open conversation may still send. Each request also has a reply to pay for. */
  readonly #reserved = new Map<object, { chars: number; requests: number }>();

  constructor(
    private readonly llm: LlmClient,
    private readonly queue: ChunkQueue,
    private readonly inFlight: InFlightRequests,
    private readonly runtime: Pick<Runtime, 'clock' | 'deadline'>,
  ) {}

  /** Keeps room for a chunk that has left the queue, until its request is built and reserved. */
  hold(chunk: Chunk): void {
    this.#reserved.set(chunk, { chars: sizeOf(chunk.slices) * COST_OF_DIFF, requests: 0 });
  }

  /**
   * Reserves a request of `promptChars`, and if possible a follow-up that repeats it with `allowance` more.
   * Returns whether the follow-up was reserved. It replaces what `conversation` had reserved before.
   */
  reserve(conversation: object, promptChars: number, allowance: number): boolean {
    this.#reserved.set(conversation, { chars: 2 * promptChars + allowance, requests: 2 });
    const all = [...this.#reserved.values()];
    const needed = sum(all, ({ chars }) => chars) + this.queue.size * COST_OF_DIFF;
    const affordable = this.llm.affordableChars(sum(all, ({ requests }) => requests));
    const mayAsk = needed <= affordable && this.#hasTime(promptChars);
    if (!mayAsk) this.#reserved.set(conversation, { chars: promptChars, requests: 1 });
    return mayAsk;
  }

  release(conversation: object): void {
    this.#reserved.delete(conversation);
  }

  #hasTime(promptChars: number): boolean {
    const msLeft = this.runtime.deadline - this.runtime.clock.now();
    const charsInTime = this.inFlight.charsWithin(msLeft);
    if (charsInTime === undefined) return msLeft >= MIN_MS_FOR_ASKING;
    return charsInTime >= TIME_MARGIN * (this.queue.size / this.llm.capacity().slots + promptChars);
  }
}
