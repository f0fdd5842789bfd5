import { backoffMs, type Clock } from '../util/clock.js';
import { least, sum } from '../util/collections.js';

// When this many different requests fail in a row, the model is the likely cause.
const OPEN_AFTER = 3;
// Failed probes after which a model counts as down.
const PROBES = { withFallback: 2, alone: 6 };
// A model that is down gets another probe after this long, or after ten times its last timeout.
const RETURN_MS = 30_000;

export interface BreakerPermit {
  /** Aborts when other requests have shown that the model hangs. */
  hangs: AbortSignal;
  /** Ends the attempt. `neither` is for what says nothing of the model's health, such as a rate limit. */
  release(result: 'worked' | 'failed' | 'timed-out' | 'neither'): void;
}

interface Waiter {
  request: object;
  failures: number;
  hasFallback: boolean;
  admit(permit: BreakerPermit | undefined): void;
}

/** During an outage, lets one request at a time probe a model while the others wait. */
export class CircuitBreaker {
  readonly #failing = new Map<object, number>();
  readonly #queue = new Set<Waiter>();
  #failedProbes = 0;
  #probeAt = 0;
  #returnAt = 0;
  #probing = false;
  readonly #permits = new Set<AbortController>();
  #cancelTimer?: () => void;

  constructor(private readonly clock: Clock) {}

  isDown(hasFallback: boolean): boolean {
    const failed = this.#failedProbes >= (hasFallback ? PROBES.withFallback : PROBES.alone);
    return failed && (this.#probing || this.clock.now() < this.#returnAt);
  }

  /** Resolves to undefined when the model is down or `signal` aborts. */
  enter(waiter: Omit<Waiter, 'admit'>, signal: AbortSignal): Promise<BreakerPermit | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const admit = (permit: BreakerPermit | undefined): void => {
        this.#queue.delete(queued);
        signal.removeEventListener('abort', abort);
        resolve(permit);
      };
      const abort = (): void => {
        admit(undefined);
        this.#advance();
      };
      const queued = { ...waiter, admit };
      this.#queue.add(queued);
      signal.addEventListener('abort', abort);
      this.#advance();
    });
  }

  #advance(): void {
    this.#cancelTimer?.();
    for (const waiter of this.#queue) {
      if (!this.#isOpen) waiter.admit(this.#permit(waiter.request, false));
      else if (this.isDown(waiter.hasFallback)) waiter.admit(undefined);
    }
    // The request that has failed least is the least likely to fail for reasons of its own.
    const prober = this.#probing ? undefined : least(this.#queue, (waiter) => waiter.failures);
    if (!prober) return;
    const waitMs = this.#probeAt - this.clock.now();
    if (waitMs > 0) this.#cancelTimer = this.clock.after(waitMs, () => this.#advance());
    else {
      this.#probing = true;
      prober.admit(this.#permit(prober.request, true));
    }
  }

  get #isOpen(): boolean {
    return sum(this.#failing.values(), Number) >= OPEN_AFTER;
  }

  #permit(request: object, probe: boolean): BreakerPermit {
    const start = this.clock.now();
    const hangs = new AbortController();
    this.#permits.add(hangs);
    return {
      hangs: hangs.signal,
      release: (result) => {
        this.#permits.delete(hangs);
        if (probe) this.#probing = false;
        if (result === 'worked') {
          this.#failing.clear();
          this.#failedProbes = 0;
        } else if (result !== 'neither')
          this.#recordFailure(request, probe, result === 'timed-out' ? this.clock.now() - start : 0);
        this.#advance();
      },
    };
  }

  /** Timeouts take long to detect, so each counts twice, and the one that opens the breaker counts as a probe. */
  #recordFailure(request: object, probe: boolean, timeoutMs: number): void {
    const wasOpen = this.#isOpen;
    const weight = timeoutMs ? 2 : 1;
    this.#failing.set(request, weight);
    if (wasOpen && !probe) return;
    if (wasOpen || (timeoutMs && this.#isOpen)) this.#failedProbes += weight;
    this.#probeAt = this.clock.now() + backoffMs(this.clock, timeoutMs ? 0 : this.#failedProbes);
    this.#returnAt = this.#probeAt + Math.max(RETURN_MS, 10 * timeoutMs);
    if (timeoutMs && this.#isOpen) for (const permit of this.#permits) permit.abort();
  }
}
