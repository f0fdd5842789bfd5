import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Key } from '../../src/pool/key.js';
import { Pool } from '../../src/pool/pool.js';
import { MemoryStore } from '../../src/pool/store.js';
import { FakeClock } from '../support/clocks.js';

const readRecord = () => JSON.parse(readFileSync('test/fixtures/pool-record-v1.json', 'utf8'));

/** Joins the pool at the moment when the record was written. */
function join() {
  const clock = new FakeClock();
  const state = readRecord();
  const keys = [new Key('fixture-key-one', 1), new Key('fixture-key-two', 2)];
  const store = new MemoryStore(clock, state);
  const log = { warn: () => {} };
  const pool = new Pool({ keys, maxInFlight: 2, store, clock, log, startedAt: clock.now(), deadline: Infinity });
  const acquire = (key, tokens) => {
    const options = { tokens, priority: 1, avoid: [], backlog: 0, hasFallback: false };
    return clock.run(pool.acquire({ model: 'm', keys: [key] }, options, new AbortController().signal));
  };
  return { clock, state, keys, acquire };
}

describe('a record of format 1', () => {
  test("keeps the other run, the accounts and the limits, and counts against the account's buckets", async () => {
    const { clock, state, keys, acquire } = join();
    await acquire(keys[0], 500);
    const expected = readRecord();
    const account = expected.lanes[`${expected.accounts[keys[0].id]}/m`];
    account.buckets.requests.level -= 1;
    account.buckets.tokens.level -= 500;
    account.usedAt = clock.start;
    expect(state).toMatchObject({ ...expected, serial: 3 });
    expect(clock.elapsed).toBe(0);
  });

  test('keeps its cooldown', async () => {
    const { clock, keys, acquire } = join();
    await acquire(keys[1], 100);
    expect(clock.elapsed).toBe(30_500);
  });

  test("keeps its bucket's level and refill rate", async () => {
    const { clock, keys, acquire } = join();
    await acquire(keys[0], 8900);
    expect(clock.elapsed / 1000).toBeCloseTo(900 / 150, 0);
  });
});
