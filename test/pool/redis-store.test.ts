import { setTimeout as delay } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Key } from '../../src/pool/key.js';
import { Pool } from '../../src/pool/pool.js';
import { RedisStore } from '../../src/pool/redis-store.js';
import { systemClock } from '../../src/util/clock.js';
import { runBundle } from '../support/action.js';
import { change } from '../support/code.js';
import { closeAfterTest, setUpPullRequest } from '../support/pull-request.js';
import { REDIS, startRedis, startRedisCluster } from '../support/redis.js';

const OPTIONS = { tokens: 1, priority: 1, avoid: [], backlog: 0, hasFallback: false };

function join(url, clock = systemClock, budgetMs = 600_000) {
  const warnings = [];
  const log = { info: () => {}, warn: (text) => warnings.push(text) };
  const keys = [new Key('the-shared-secret-key', 1)];
  const store = new RedisStore(url, 'test', clock, log);
  const pool = closeAfterTest(
    new Pool({ keys, maxInFlight: 2, store, clock, log, startedAt: clock.now(), deadline: clock.now() + budgetMs }),
  );
  return { warnings, acquire: () => pool.acquire({ model: 'm', keys }, OPTIONS, new AbortController().signal), pool };
}

function inspect(url) {
  const client = new Redis(url);
  onTestFinished(() => client.disconnect());
  return client;
}

describe.skipIf(!REDIS)('a pool shared through a real server', () => {
  test('keeps the cap over all runs, whatever their clocks say', async () => {
    const { url } = closeAfterTest(await startRedis());
    const runs = [0, 3_600_000, -3_600_000, 0].map((skew) =>
      join(url, { ...systemClock, now: () => systemClock.now() + skew }),
    );
    let inFlight = 0;
    let peak = 0;
    const request = async (run) => {
      const lease = await run.acquire();
      peak = Math.max(peak, ++inFlight);
      await delay(15);
      inFlight--;
      lease.release({ kind: 'answered' });
    };
    await Promise.all(runs.flatMap((run) => Array.from({ length: 8 }, () => request(run))));
    expect(peak).toBe(2);
    expect(runs.flatMap(({ warnings }) => warnings)).toEqual([]);
  });

  test('shares a cooldown, in a record that expires and holds no key', async () => {
    const { url } = closeAfterTest(await startRedis());
    const first = join(url);
    (await first.acquire()).release({ kind: 'rate-limited', waitMs: 120_000 });
    await first.pool.close();
    expect(await join(url, systemClock, 60_000).acquire()).toEqual({ refused: 'cooling' });
    const client = inspect(url);
    expect(await client.keys('*')).toEqual(['diffpool:v1:test']);
    expect(await client.pttl('diffpool:v1:test')).toBeGreaterThan(0);
    expect(await client.hget('diffpool:v1:test', 'state')).not.toContain('secret');
  });

  test("opens a record of format 1, and takes over a dead run's leases when they expire", async () => {
    const { url } = closeAfterTest(await startRedis());
    const { id: key } = new Key('the-shared-secret-key', 1);
    const expiresAt = Date.now() + 500;
    const grants = [1, 2].map((id) => ({ id, key, model: 'm', tokens: 1, at: 0, serial: id }));
    const state = {
      serial: 2,
      accounts: {},
      lanes: {},
      runs: { dead: { keys: [key], kind: 'k', maxInFlight: 2, wants: [], grants, expiresAt } },
    };
    await inspect(url).hset('diffpool:v1:test', 'stamp', 1, 'state', JSON.stringify(state));
    const run = join(url);
    expect((await run.acquire()).key.id).toBe(key);
    expect(run.warnings).toEqual([]);
    expect(Date.now()).toBeGreaterThanOrEqual(expiresAt);
  });

  test('continues alone, with one warning and its own leases, when the server dies', async () => {
    const server = closeAfterTest(await startRedis());
    const run = join(server.url);
    const held = [await run.acquire(), await run.acquire()];
    server.close();
    await delay(50);
    const third = run.acquire();
    expect(await Promise.race([third, delay(200, 'waiting')])).toBe('waiting');
    held[0].release({ kind: 'answered' });
    expect((await third).key).toBeDefined();
    expect(run.warnings).toEqual([expect.stringContaining('pool-url')]);
  });

  test.each([
    ['dies', (server) => server.close()],
    ['loses the record', (server) => server.call('FLUSHALL')],
  ])("keeps another run's cooldown when the server %s", async (_, lose) => {
    const server = closeAfterTest(await startRedis());
    const run = join(server.url, systemClock, 60_000);
    const held = await run.acquire();
    const other = join(server.url);
    (await other.acquire()).release({ kind: 'rate-limited', waitMs: 120_000 });
    await other.pool.close();
    // Time for the server's message to arrive.
    await delay(100);
    await lose(server);
    held.release({ kind: 'answered' });
    expect(await run.acquire()).toEqual({ refused: 'cooling' });
  });

  test('passes a slot between runs that entered a cluster by different nodes', async () => {
    const { entry, owner } = closeAfterTest(await startRedisCluster());
    const first = join(owner.url);
    const second = join(entry.url);
    const held = [await first.acquire(), await first.acquire()];
    const waiting = second.acquire();
    expect(await Promise.race([waiting, delay(300, 'waiting')])).toBe('waiting');
    held[0].release({ kind: 'answered' });
    // Without the cluster's message, it would learn of the slot only when it renews its lease.
    expect(await Promise.race([waiting, delay(2000, 'waiting')])).toHaveProperty('key');
    expect([...first.warnings, ...second.warnings]).toEqual([]);
  });

  test('works from the bundle, and masks the password', async () => {
    const server = closeAfterTest(await startRedis());
    const { base, head } = change(4, 60);
    const { github, provider } = await setUpPullRequest(base, head);
    const { outputs, stdout } = await runBundle(github, provider, { 'pool-url': server.url });
    expect(outputs.status).toBe('complete');
    expect(await inspect(server.url).keys('*')).toHaveLength(1);
    expect(stdout).toContain(`::add-mask::${server.password}\n`);
    expect(stdout).not.toContain('::warning');
  });
});
