import { setImmediate } from 'node:timers/promises';
import type { Clock } from '../../src/util/clock.js';
import { seeded } from './random.js';

/** Time stands still until nothing else can happen, and then jumps to the next timer. */
export class FakeClock implements Clock {
  time = 1_800_000_000_000;
  readonly start = this.time;
  readonly random;
  timers: { at: number; wake?: () => void }[] = [];

  constructor(seed = 1) {
    this.random = seeded(seed);
  }

  now = () => this.time;

  get elapsed() {
    return this.time - this.start;
  }

  after(ms: number, wake: () => void) {
    const timer: (typeof this.timers)[number] = { at: this.time + Math.max(0, Math.ceil(ms)), wake };
    // Sorted with the soonest last.
    this.timers.splice(this.timers.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer);
    return () => {
      timer.wake = undefined;
    };
  }

  /** Drives time until `work` settles. Fails if it waits for something that will never come. */
  async run<T>(work: Promise<T>) {
    let settled = false;
    const mark = () => {
      settled = true;
    };
    work.then(mark, mark);
    for (await setImmediate(); !settled; await setImmediate()) {
      while (this.timers.length && !this.timers.at(-1)?.wake) this.timers.pop();
      const timer = this.timers.pop();
      if (!timer) throw new Error('The work is stuck: no timers are left.');
      this.time = Math.max(this.time, timer.at);
      timer.wake?.();
    }
    return work;
  }
}

/** For tests that use real sockets: waits of up to a minute pass at once, and are added to the time. */
export function fastForwardClock(seed = 1): Clock {
  let skipped = 0;
  const now = () => Date.now() + skipped;
  return {
    now,
    random: seeded(seed),
    after(ms, wake) {
      const at = now() + ms;
      const arrive = () => {
        skipped += Math.max(0, at - now());
        wake();
      };
      const timer = setTimeout(arrive, ms <= 60_000 ? ms / 200 : ms);
      return () => clearTimeout(timer);
    },
  };
}
