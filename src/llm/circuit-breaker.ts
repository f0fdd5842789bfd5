import { backoffMs, type Clock } from '../util/clock.js';
import { least, sum } from '../util/collections.js';

// Failures of this many different questions in a row point at the model, and not at one question.
const SUSPECT_AFTER = 3;
// Failed probes after which a model is left for the next one, or given up when it is the last.
const PROBES = { withAlternative: 2, alone: 6 };
// A model that was left gets one more probe after this long, or after ten times as long as it took to time out.
const RETURN_MS = 30_000;

export interface BreakerPermit {
  /** Aborts when other requests have shown that the model hangs. */
  hangs: AbortSignal;
  /** Ends the attempt. `neither` is for what says nothing of the model's health, such as a rate limit. */
  leave(result: 'worked' | 'failed' | 'timed-out' | 'neither'): void;
}

interface Entrant {
  question: object;
  failures: number;
  hasAlternative: boolean;
  admit(pass: BreakerPermit | undefined): void;
}

/** During an outage, lets one request at a time try a model, and spares the others both the request and the wait. */
export class CircuitBreaker {
  readonly #failing = new Map<object, number>();
  readonly #queue = new Set<Entrant>();
  #failedProbes = 0;
  #probeAt = 0;
  #returnAt = 0;
  #probing = false;
  readonly #passes = new Set<AbortController>();
  #cancelTimer?: () => void;

  constructor(private readonly clock: Clock) {}

  isDown(hasAlternative: boolean): boolean {
    const given = this.#failedProbes >= (hasAlternative ? PROBES.withAlternative : PROBES.alone);
    return given && (this.#probing || this.clock.now() < this.#returnAt);
  }

  /** Resolves to undefined when the model is down or `signal` aborts. */
  enter(entrant: Omit<Entrant, 'admit'>, signal: AbortSignal): Promise<BreakerPermit | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const admit = (pass: BreakerPermit | undefined): void => {
        this.#queue.delete(queued);
        signal.removeEventListener('abort', abort);
        resolve(pass);
      };
      const abort = (): void => {
        admit(undefined);
        this.#advance();
      };
      const queued = { ...entrant, admit };
      this.#queue.add(queued);
      signal.addEventListener('abort', abort);
      this.#advance();
    });
  }

  #advance(): void {
    this.#cancelTimer?.();
    for (const entrant of this.#queue) {
      if (!this.#suspect) entrant.admit(this.#pass(entrant.question, false));
      else if (this.isDown(entrant.hasAlternative)) entrant.admit(undefined);
    }
    // A question that has failed least is the best witness of the model's health.
    const prober = this.#probing ? undefined : least(this.#queue, (entrant) => entrant.failures);
    if (!prober) return;
    const waitMs = this.#probeAt - this.clock.now();
    if (waitMs > 0) this.#cancelTimer = this.clock.after(waitMs, () => this.#advance());
    else {
      this.#probing = true;
      prober.admit(this.#pass(prober.question, true));
    }
  }

  get #suspect(): boolean {
    return sum(this.#failing.values(), Number) >= SUSPECT_AFTER;
  }

  #pass(question: object, probe: boolean): BreakerPermit {
    const start = this.clock.now();
    const hangs = new AbortController();
    this.#passes.add(hangs);
    return {
      hangs: hangs.signal,
      leave: (result) => {
        this.#passes.delete(hangs);
        if (probe) this.#probing = false;
        if (result === 'worked') {
          this.#failing.clear();
          this.#failedProbes = 0;
        } else if (result !== 'neither')
          this.#noteFailure(question, probe, result === 'timed-out' ? this.clock.now() - start : 0);
        this.#advance();
      },
    };
  }

  /** Timeouts are slow to find out about, so each counts twice, and the one that raises suspicion counts as a probe. */
  #noteFailure(question: object, probe: boolean, timeoutMs: number): void {
    const [wasSuspect, weight] = [this.#suspect, timeoutMs ? 2 : 1];
    this.#failing.set(question, weight);
    if (wasSuspect && !probe) return;
    if (wasSuspect || (timeoutMs && this.#suspect)) this.#failedProbes += weight;
    this.#probeAt = this.clock.now() + backoffMs(this.clock, timeoutMs ? 0 : this.#failedProbes);
    this.#returnAt = this.#probeAt + Math.max(RETURN_MS, 10 * timeoutMs);
    if (timeoutMs && this.#suspect) for (const pass of this.#passes) pass.abort();
  }
}
