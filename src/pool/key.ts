import { sum } from '../util/collections.js';
import { digest } from '../util/hash.js';

const REFUSALS_TO_EVICT = 5;

/** Identifies a key without revealing it. */
export type KeyId = string & { readonly brand: 'KeyId' };

export interface KeyReport {
  label: string;
  state: 'ready' | 'cooling' | 'evicted';
  reason?: string;
  requests: number;
  rateLimits: number;
  coolingSeconds: number;
}

/** A period of time on one key, in milliseconds from the start of the review. */
export interface TimelineSpan {
  key: string;
  kind: 'answered' | 'failed' | 'rate-limited' | 'abandoned' | 'cooling';
  start: number;
  end: number;
}

/** One key's state in this run. Evictions are not shared with other runs, since a key may be topped up at any time. */
export class Key {
  readonly id: KeyId;
  readonly label: string;
  evictionReason?: string;
  /** Why the key cannot use a model, by the model's id. */
  readonly deniedModels = new Map<string, string>();
  readonly #spans: TimelineSpan[] = [];
  #cooldown?: TimelineSpan;
  #refusals = 0;

  constructor(
    readonly secret: string,
    position: number,
  ) {
    this.id = digest(['key', secret], 16) as KeyId;
    this.label = `#${position} ${secret ? digest(['label', secret], 4, 'hex') : 'none'}`;
  }

  /** Counts an unexplained refusal, and returns true when there were too many in a row. */
  countRefusal(): boolean {
    return ++this.#refusals >= REFUSALS_TO_EVICT;
  }

  recordRequest(kind: TimelineSpan['kind'], start: number, end: number): void {
    if (kind === 'answered') this.#refusals = 0;
    this.#spans.push({ key: this.label, kind, start, end });
  }

  recordCooldown(start: number, end: number): void {
    if (this.#cooldown && start <= this.#cooldown.end) this.#cooldown.end = Math.max(this.#cooldown.end, end);
    else {
      this.#cooldown = { key: this.label, kind: 'cooling', start, end };
      this.#spans.push(this.#cooldown);
    }
  }

  coolingMs(now: number): number {
    return Math.max(0, (this.#cooldown?.end ?? 0) - now);
  }

  timeline(now: number): TimelineSpan[] {
    return this.#spans.map((span) => ({
      ...span,
      start: Math.round(span.start),
      end: Math.round(Math.min(span.end, now)),
    }));
  }

  report(now: number): KeyReport {
    const spans = this.timeline(now);
    const cooling = spans.filter((span) => span.kind === 'cooling');
    const leftMs = this.coolingMs(now);
    const wait = leftMs > 0 ? `told to wait another ${Math.ceil(leftMs / 1000)} s` : undefined;
    const state = wait ? 'cooling' : 'ready';
    return {
      label: this.label,
      state: this.evictionReason ? 'evicted' : state,
      reason: this.evictionReason ?? wait ?? [...this.deniedModels.values()][0],
      requests: spans.length - cooling.length,
      rateLimits: spans.filter((span) => span.kind === 'rate-limited').length,
      coolingSeconds: Math.round(sum(cooling, (span) => span.end - span.start) / 100) / 10,
    };
  }
}
