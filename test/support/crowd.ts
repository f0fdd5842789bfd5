import { MemoryStore } from '../../src/pool/store.js';
import { sleep } from '../../src/util/clock.js';
import { FakeClock } from './clocks.js';
import { fakeTransport, simulatedClient } from './simulation.js';

export const REQUEST_MS = 10_000;
export const SLOTS_A_KEY = 4;

function requestsInRun(index: number) {
  if (index % 20 === 0) return 60;
  return index % 4 === 0 ? 8 : 2;
}

/** Runs of mixed sizes arrive within ten seconds, and compete for the keys on a fake clock. */
export async function simulateCrowd(runs: number, keyCount: number, shared: boolean, seed = 1) {
  const clock = new FakeClock(seed);
  const keys = Array.from({ length: keyCount }, (_, index) => `key-${index}`);
  const { transport, sent } = fakeTransport(clock, ({ key }, inFlight) => {
    const full = inFlight.filter((other) => other.key === key).length >= SLOTS_A_KEY;
    return full ? { status: 429, waitMs: 2000 } : { ms: REQUEST_MS * clock.random.factor(0.2) };
  });
  const store = shared ? new MemoryStore(clock) : undefined;
  const simulateRun = async (index: number) => {
    const size = requestsInRun(index);
    await sleep(clock, clock.random() * REQUEST_MS);
    const start = clock.elapsed;
    const inputs = { 'max-in-flight': SLOTS_A_KEY, hedge: false };
    const kinds = await simulatedClient(clock, transport, { keys, store, inputs }).askAll(size);
    return { size, ms: clock.elapsed - start, complete: kinds.every((kind) => kind === 'answered') };
  };
  const results = await clock.run(Promise.all(Array.from({ length: runs }, (_, index) => simulateRun(index))));
  const floorMs = (results.reduce((total, { size }) => total + size, 0) * REQUEST_MS) / (keyCount * SLOTS_A_KEY);
  return { results, floorMs, lastMs: clock.elapsed, refused: sent.filter(({ status }) => status === 429).length };
}
