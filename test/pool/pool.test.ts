import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Key } from '../../src/pool/key.js';
import { Pool } from '../../src/pool/pool.js';
import { MemoryStore } from '../../src/pool/store.js';
import { sleep } from '../../src/util/clock.js';
import { FakeClock } from '../support/clocks.js';
import { REQUEST_MS, simulateCrowd } from '../support/crowd.js';
import { fakeTransport, simulatedClient } from '../support/simulation.js';

const OPTIONS = { tokens: 100, priority: 1, avoid: [], backlog: 0, hasFallback: false };

function poolOf(keyCount, maxInFlight, budgetMs = 1e9) {
  const clock = new FakeClock();
  const keys = Array.from({ length: keyCount }, (_, index) => new Key(`secret-${index}`, index + 1));
  const warnings = [];
  const store = new MemoryStore(clock);
  const pool = new Pool({
    keys,
    maxInFlight,
    store,
    clock,
    log: { warn: (text) => warnings.push(text) },
    startedAt: clock.now(),
    deadline: clock.now() + budgetMs,
  });
  const acquire = (options, signal = new AbortController().signal) =>
    pool.acquire({ model: 'm', keys }, { ...OPTIONS, ...options }, signal);
  return { clock, keys, pool, store, warnings, acquire };
}

describe('the rules', () => {
  const outcome = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom({ kind: 'answered' }, { kind: 'failed' }, { kind: 'abandoned' }) },
    {
      weight: 2,
      arbitrary: fc.record({
        kind: fc.constantFrom('rate-limited', 'failed'),
        waitMs: fc.option(fc.nat(20_000), { nil: undefined }),
      }),
    },
    { weight: 3, arbitrary: fc.constant({ kind: 'refuse', reason: 'refused' }) },
  );
  const job = fc.record({
    startMs: fc.nat(3000),
    holdMs: fc.nat(2000),
    giveUpMs: fc.option(fc.nat(4000), { freq: 2 }),
    outcome,
    revoked: fc.nat(40),
  });

  test('hold for any mix of outcomes', async () => {
    const jobs = fc.array(job, { maxLength: 40, size: 'max' });
    await fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 1, max: 4 }),
        fc.integer({ min: 1, max: 4 }),
        jobs,
        async (keyCount, cap, all) => {
          const { clock, keys, pool, store, warnings, acquire } = poolOf(keyCount, cap);
          const expected = new Map(
            keys.map((key) => [key, { inFlight: 0, coolUntil: 0, refusals: 0, evicted: false }]),
          );
          const work = all.map(async ({ startMs, holdMs, giveUpMs, outcome, revoked }) => {
            await sleep(clock, startMs);
            const stop = new AbortController();
            if (giveUpMs !== null) clock.after(giveUpMs, () => stop.abort());
            const lease = await acquire({}, stop.signal);
            if (lease.refused)
              return expect(stop.signal.aborted || [...expected.values()].every(({ evicted }) => evicted)).toBe(true);
            const key = expected.get(lease.key);
            expect(++key.inFlight).toBeLessThanOrEqual(cap);
            expect(clock.now()).toBeGreaterThanOrEqual(key.coolUntil);
            expect(key.evicted).toBe(false);
            await sleep(clock, holdMs);
            const result = revoked ? outcome : { kind: 'evict', reason: 'revoked' };
            key.inFlight--;
            key.coolUntil = Math.max(key.coolUntil, clock.now() + (result.waitMs ?? 0));
            key.refusals = result.kind === 'answered' ? 0 : key.refusals + Number(result.kind === 'refuse');
            key.evicted ||= result.kind === 'evict' || key.refusals === 5;
            lease.release(result);
            lease.release(result);
          });
          await clock.run(Promise.all(work));
          await pool.close();
          expect(keys.map((key) => Boolean(key.evictionReason))).toEqual(
            [...expected.values()].map(({ evicted }) => evicted),
          );
          expect(warnings).toHaveLength(keys.filter((key) => key.evictionReason).length);
          await store.update((state) => expect(state.runs).toEqual({}));
        },
      ),
    );
  });

  test('the least loaded key is picked, and a retry goes to another', async () => {
    const { keys, acquire } = poolOf(2, 8);
    const leases = [await acquire(), await acquire(), await acquire()];
    expect(leases.map(({ key }) => keys.indexOf(key))).toEqual([0, 1, 0]);
    expect((await acquire({ avoid: [keys[1]] })).key).toBe(keys[0]);
  });

  test('a wait that outlasts the time budget is refused at once', async () => {
    const { clock, keys, acquire } = poolOf(1, 1, 60_000);
    (await acquire()).release({ kind: 'rate-limited', waitMs: 86_400_000 });
    expect(await clock.run(acquire())).toEqual({ refused: 'cooling' });
    expect(clock.elapsed).toBe(0);
    expect(keys[0].report(0).state).toBe('cooling');
  });
});

describe('the pool learns', () => {
  async function runOn(respond, requests, run) {
    const clock = new FakeClock();
    const { transport, sent } = fakeTransport(clock, (request, inFlight) => respond(request, inFlight, clock));
    const kinds = await clock.run(simulatedClient(clock, transport, run).askAll(requests));
    expect(new Set(kinds)).toEqual(new Set(['answered']));
    return { ms: clock.elapsed, refused: sent.filter(({ status }) => status === 429).length };
  }
  const LIMITED = { status: 429, waitMs: 2000 };
  const SLOW = { ms: 9900 };

  test("each key's real concurrency", async () => {
    const limits = { 'key-a': 1, 'key-b': 5 };
    const { ms, refused } = await runOn(
      ({ key }, inFlight) => (inFlight.filter((other) => other.key === key).length >= limits[key] ? LIMITED : SLOW),
      120,
    );
    expect(ms).toBeLessThan(1.15 * 200_000);
    expect(refused).toBeLessThan(25);
  });

  test('that keys share an account', async () => {
    const rateLimits = { account: 'org-1', quotas: {} };
    const { ms, refused } = await runOn(
      (_, inFlight) => ({ rateLimits, ...(inFlight.length >= 3 ? LIMITED : SLOW) }),
      60,
      { keys: ['a', 'b', 'c', 'd', 'e'] },
    );
    expect(ms).toBeLessThan(1.15 * 200_000);
    expect(refused).toBeLessThan(48);
  });

  test('that a limit has been lifted', async () => {
    const { ms } = await runOn((_, inFlight, clock) => (clock.elapsed < 5000 && inFlight.length ? LIMITED : SLOW), 160);
    expect(ms).toBeLessThan(1.25 * 100_000);
  });

  test('the rate that headers announce', async () => {
    const bucket = { level: 10, at: 0 };
    const respond = ({ at }) => {
      Object.assign(bucket, { level: Math.min(10, bucket.level + (at - bucket.at) / 6000), at });
      if (bucket.level < 1) return LIMITED;
      return { rateLimits: { quotas: { requests: { limit: 10, remaining: Math.floor(--bucket.level) } } } };
    };
    const { ms, refused } = await runOn(respond, 30, { keys: ['a'] });
    expect(refused).toBe(0);
    expect(ms).toBeLessThan(1.1 * 120_000);
  });
});

describe('a crowd of runs', () => {
  test('with a store: no 429, no idle slot, and no small run stuck behind a large one', async () => {
    const { results, floorMs, lastMs, refused } = await simulateCrowd(60, 4, true);
    expect(refused).toBe(0);
    expect(results.filter(({ complete }) => !complete)).toEqual([]);
    expect(lastMs).toBeLessThan(1.15 * floorMs);
    const slowest = (size) => Math.max(...results.filter((run) => run.size === size).map(({ ms }) => ms));
    expect(slowest(2)).toBeLessThan(slowest(60) / 2 + REQUEST_MS);
  });

  test('without one: all finish', async () => {
    const { results, floorMs, lastMs } = await simulateCrowd(20, 4, false);
    expect(results.every(({ complete }) => complete)).toBe(true);
    expect(lastMs).toBeLessThan(2 * floorMs);
  });
});
