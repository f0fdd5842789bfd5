import { setImmediate } from 'node:timers/promises';
import type { ChangedFile } from '../diff/changes.js';
import { promptChars } from '../models/attempt.js';
import type { Chain } from '../models/chain.js';
import type { Answer } from '../models/question.js';
import { type Part, sizeOf } from '../plan/parts.js';
import { type Chunk, ChunkQueue } from '../plan/queue.js';
import { mostDiffChars, SMALLEST_CHUNK, targetSize } from '../plan/sizing.js';
import type { Runtime } from '../support/runtime.js';
import type { Composer, FollowUp, Request } from './composer.js';
import type { Coverage, Failure } from './coverage.js';
import { Flight, type Trip } from './flight.js';
import type { Intake } from './intake.js';
import { type ReviewReply, readReview } from './replies.js';

export interface DispatchTools extends Runtime {
  chain: Chain;
  composer: Composer;
  intake: Intake;
  coverage: Coverage;
  maxChunkChars: number;
  onIdle?(on: 'model'): void;
}

const PRIORITY = { followUp: 1, review: 2 };
const MOST_FOLLOW_UPS = 2;
// Below this, a request that is too large or cut off is not divided again.
const SMALLEST_REQUEST = { tooLarge: 1000, cutOff: 3000 };

/** Keeps every slot busy: one chunk always waits for a key, and the next is cut when that one leaves. */
export class Dispatcher {
  readonly #queue: ChunkQueue;
  readonly #flight: Flight;
  readonly #tasks = new Set<Promise<void>>();
  #maxChars: number;
  /** What a request holds beside diff and context. */
  #framingChars = 0;
  #wake = (): void => {};
  #crash?: { error: unknown };

  constructor(
    files: readonly ChangedFile[],
    private readonly tools: DispatchTools,
  ) {
    this.#maxChars = tools.maxChunkChars;
    this.#queue = new ChunkQueue(files, mostDiffChars(this.#maxChars));
    this.#flight = new Flight(tools.clock);
  }

  async run(): Promise<void> {
    while ((this.#queue.size > 0 || this.#tasks.size > 0) && !this.#crash) {
      if (this.#queue.size > 0) await this.#dispatch();
      else {
        this.tools.onIdle?.('model');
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
    const { chain, composer, coverage, clock, deadline, signal } = this.tools;
    const hopeless = signal.aborted ? String(signal.reason) : chain.hopeless();
    if (hopeless) return coverage.fail(this.#queue.drain(), { reason: hopeless, general: true });
    const limit = this.#limit();
    const most = mostDiffChars(limit);
    const even = targetSize(this.#queue.size, chain.capacity().slots, this.#flight.workLeft(), most);
    // Near the end of a budget, a smaller chunk that finishes beats a larger one that does not.
    const affordable = mostDiffChars(chain.affordableChars() - this.#framingChars);
    const wanted = Math.min(
      even,
      Math.max(SMALLEST_CHUNK, Math.min(affordable, this.#flight.reach(deadline - clock.now()) / 2)),
    );
    const taken = this.#queue.take(wanted, most);
    if (!taken) return;
    const request = await composer.compose(taken.chunk, limit);
    this.#framingChars = promptChars(request.prompt) - request.size;
    await new Promise<void>((sent) => this.track(this.#review(taken.chunk, taken.pieces, request, sent).finally(sent)));
    // Lets the request reach its socket before the next is composed.
    await setImmediate();
  }

  /** The most diff and context that a request may hold now. */
  #limit(): number {
    const windowChars = this.tools.chain.capacity().maxPromptChars - this.#framingChars - 300;
    return Math.max(SMALLEST_REQUEST.tooLarge, Math.min(this.#maxChars, windowChars));
  }

  async #review(chunk: Chunk, pieces: Chunk[], request: Request, onSent: () => void): Promise<void> {
    const diffChars = sizeOf(chunk.parts);
    const divisible = (smallest: number): boolean =>
      request.size > smallest && (chunk.ceiling ?? Number.POSITIVE_INFINITY) > smallest;
    let trip: Trip | undefined;
    const answer = await this.tools.chain.ask({
      prompt: request.prompt,
      read: readReview,
      priority: PRIORITY.review,
      backlog: this.#queue.size / mostDiffChars(this.#limit()),
      handles: {
        busy: true,
        tooLarge: divisible(SMALLEST_REQUEST.tooLarge),
        cutOff: divisible(SMALLEST_REQUEST.cutOff),
        filtered: chunk.parts.length > 1 || request.context.size > 0,
      },
      onSent: () => {
        trip?.land(false);
        trip = this.#flight.depart(diffChars);
        onSent();
      },
    });
    trip?.land(answer.kind === 'answered');
    if (answer.kind === 'answered') return this.#followUp(chunk, request, answer.value);
    if (answer.kind === 'failed') return this.tools.coverage.fail(chunk.parts, answer);
    this.tools.composer.withdraw(chunk, request);
    this.#queue.putBack(...this.#recut(chunk, pieces, request, answer));
  }

  #recut(
    chunk: Chunk,
    pieces: Chunk[],
    request: Request,
    answer: Exclude<Answer<unknown>, { kind: 'answered' | 'failed' }>,
  ): Chunk[] {
    if (answer.kind === 'busy') return pieces;
    if (answer.kind === 'filtered') {
      const half = Math.ceil(chunk.parts.length / 2);
      const halves: Part[][] = [chunk.parts.slice(0, half), chunk.parts.slice(half)];
      return chunk.parts.length > 1
        ? halves.map((parts) => ({ ...chunk, parts, isolated: true }))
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
  async #followUp(chunk: Chunk, first: Request, firstReply: ReviewReply): Promise<void> {
    const { coverage, intake } = this.tools;
    coverage.answers += 1;
    const needs: string[] = [];
    let [request, reply] = [first, firstReply];
    for (let round = 1; ; round++) {
      const shown = new Set(
        [...chunk.parts.map(({ file }) => file), ...request.context.excerpts].map(({ path }) => path),
      );
      for (const claim of reply.claims ?? []) this.track(intake.accept(claim, [...shown], [...needs]));
      const fresh = reply.needs.filter((need) => !needs.includes(need));
      if (!fresh.length || round > MOST_FOLLOW_UPS) break;
      needs.unshift(...fresh);
      const next = await this.#askAgain(chunk, { needs, mayAsk: round < MOST_FOLLOW_UPS });
      if ('reason' in next) return coverage.fail(chunk.parts, next);
      [request, reply] = next;
    }
    if (reply.claims) coverage.cover(chunk.parts);
    else
      coverage.fail(chunk.parts, { reason: 'the model kept asking for more code, and gave no review', general: false });
  }

  /** A follow-up that is too large loses context, and never part of its diff. */
  async #askAgain(chunk: Chunk, followUp: FollowUp, limit = this.#limit()): Promise<[Request, ReviewReply] | Failure> {
    const request = await this.tools.composer.compose(chunk, limit, followUp);
    const handles = { tooLarge: request.context.size > 0 };
    const answer = await this.tools.chain.ask({
      prompt: request.prompt,
      read: readReview,
      priority: PRIORITY.followUp,
      handles,
    });
    if (answer.kind === 'answered') return [request, answer.value];
    return answer.kind === 'failed'
      ? answer
      : this.#askAgain(chunk, followUp, Math.min(this.#limit(), request.size * 0.7));
  }
}
