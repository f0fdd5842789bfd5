// A rejection without a reason may be for any optional parameter. Rejections cost nothing, so each one is tried.
import type { Key } from '../pool/key.js';
import type { Features } from './adapters/adapter.js';

/** A change that one request makes, to find out whether the server wants it. */
export type Trial = Partial<Features>;

// After this many searches that found nothing, the rejections plainly have another cause.
const MAX_FAILED_SEARCHES = { beforeAnyAnswer: 1, inAll: 3 };

/** Lets one request at a time try out a model's parameters. Each request is identified by an `owner` object. */
export class ParamSearch {
  #active?: { owner: object; keys: Key[]; trials: Trial[] };
  #pause?: { ended: Promise<void>; end(): void };
  readonly #failed = new Set<object>();
  #maxFailed = MAX_FAILED_SEARCHES.beforeAnyAnswer;

  constructor(private readonly listTrials: () => Trial[]) {}

  /** Returns whether the request should be sent again without using up a try. */
  recordRejection(owner: object, key: Key): boolean {
    if (this.#failed.has(owner) || this.#failed.size >= this.#maxFailed) return false;
    this.#active ??= { owner, keys: [], trials: this.listTrials() };
    const { keys, trials } = this.#active;
    if (this.#active.owner !== owner) this.#startPause();
    else if (keys.includes(key)) trials.shift();
    else keys.push(key);
    if (trials.length) return true;
    this.#failed.add(owner);
    this.end(owner);
    return false;
  }

  /** Trials stay on the keys that rejected the request, since another key might accept anything. */
  trialFor(owner: object, key: Key): Trial | undefined {
    return this.#active?.owner === owner && this.#active.keys.includes(key) ? this.#active.trials[0] : undefined;
  }

  keyFor(owner: object): Key | undefined {
    return this.#active?.owner === owner ? this.#active.keys[0] : undefined;
  }

  /** Once a second request is rejected, all but the searching one wait for the search to end, or for any answer. */
  pauseFor(owner: object): Promise<void> | undefined {
    return this.#active?.owner === owner ? undefined : this.#pause?.ended;
  }

  recordAccepted(owner: object): void {
    this.#maxFailed = MAX_FAILED_SEARCHES.inAll;
    this.end(owner);
    this.#endPause();
  }

  /** Must be called when a request leaves the model, so that no other waits for it. */
  end(owner: object): void {
    if (this.#active?.owner !== owner) return;
    this.#active = undefined;
    this.#endPause();
  }

  #startPause(): void {
    if (this.#pause) return;
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    this.#pause = { ended, end };
  }

  #endPause(): void {
    this.#pause?.end();
    this.#pause = undefined;
  }
}
