import type { Clock } from '../util/clock.js';
import { quantile } from '../util/collections.js';
import type { ModelReply } from './adapters/adapter.js';

const EXTRA_SHARE = 0.15;
const MIN_PEERS = 4;
const KEPT_PEERS = 200;
// The usual time is taken from these, which are the most alike in size and in the provider's load.
const RECENT_PEERS = 24;
// A request is late at this many times the median and this much beyond it, or later where times vary widely.
const LATE = { factor: 1.6, marginMs: 300, spreadPower: 2.5 };

// Less thinking than this takes too little time to make a request look late.
const MIN_SILENT_TOKENS = 64;

interface Timing {
  start: number;
  chars: number;
  firstEventMs?: number;
  /** Set while the request is silent and has no copy. */
  onLate?: () => void;
}

export interface HedgeTimer {
  answered(): void;
  ended(reply: ModelReply): void;
}

/** Streamed thinking has at least two characters a token, so any more tokens were not streamed. */
function thoughtSilently({ reasoningTokens = 0, streamedThinkingChars = 0 }: ModelReply): boolean {
  return reasoningTokens - streamedThinkingChars / 2 >= MIN_SILENT_TOKENS;
}

/** The times to the first event. Fast requests answer first, so slow pending ones count too, at their time so far. */
function timesOf(timings: readonly Timing[], now: number): number[] {
  const answered = timings.flatMap(({ firstEventMs }) => firstEventMs ?? []);
  const typical = quantile(answered, 0.5);
  const silent = timings.flatMap(({ firstEventMs, start }) => (firstEventMs === undefined ? now - start : []));
  return [...answered, ...silent.filter((ms) => ms > typical)];
}

/** Compares each request's time to first event with its peers', and says when to send a second copy. */
export class Hedger {
  #timings: Timing[] = [];
  #requests = 0;
  #copies = 0;
  #hasReply = false;
  #thinksSilently = false;
  #cancelTimer?: () => void;

  constructor(private readonly clock: Clock) {}

  watch(chars: number, isCopy: boolean, onLate: () => void): HedgeTimer {
    const timing: Timing = { start: this.clock.now(), chars, onLate };
    this.#timings.push(timing);
    if (!isCopy) this.#requests += 1;
    this.#check();
    return {
      answered: () => {
        timing.firstEventMs = this.clock.now() - timing.start;
        timing.onLate = undefined;
        this.#check();
      },
      ended: (reply) => {
        this.#hasReply ||= reply.end === 'complete';
        this.#thinksSilently ||= thoughtSilently(reply);
        const oldest = this.#timings.length - KEPT_PEERS;
        this.#timings = this.#timings.filter((other, index) =>
          other.firstEventMs === undefined ? other !== timing : index >= oldest,
        );
        this.#check();
      },
    };
  }

  /** Rejected requests do not raise the hedge limit. */
  discount(): void {
    this.#requests -= 1;
  }

  #check(): void {
    this.#cancelTimer?.();
    // A copy would think just as long, and both are billed. Only a finished reply shows whether the model thinks.
    if (this.#thinksSilently || !this.#hasReply) return;
    const now = this.clock.now();
    const answered = this.#timings.filter(({ firstEventMs }) => firstEventMs !== undefined);
    if (answered.length < MIN_PEERS) return;
    const all = timesOf(this.#timings, now);
    const spread = (quantile(all, 0.75) + 1) / (quantile(all, 0.25) + 1);
    const since = answered.at(-RECENT_PEERS)?.start ?? 0;
    const recent = this.#timings.filter(({ start }) => start >= since);
    const median = quantile(timesOf(recent, now), 0.5);
    const lateMs = Math.max(median * Math.max(LATE.factor, spread ** LATE.spreadPower), median + LATE.marginMs);
    const usualChars = quantile(
      recent.map((timing) => timing.chars),
      0.5,
    );

    let next = Number.POSITIVE_INFINITY;
    for (const timing of this.#timings) {
      const { onLate } = timing;
      if (!onLate || this.#copies + 1 > this.#requests * EXTRA_SHARE) continue;
      const lateAt = timing.start + lateMs * Math.max(1, Math.sqrt(timing.chars / usualChars));
      if (lateAt > now) next = Math.min(next, lateAt);
      else {
        timing.onLate = undefined;
        this.#copies += 1;
        onLate();
      }
    }
    if (Number.isFinite(next)) this.#cancelTimer = this.clock.after(next - now, () => this.#check());
  }
}
