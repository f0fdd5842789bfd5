import type { Redis } from 'ioredis';
import type { Clock } from '../util/clock.js';
import { messageOf } from '../util/errors.js';
import { parseJson } from '../util/json.js';
import type { Log } from '../util/log.js';
import { emptyState, type PoolState } from './state.js';
import { MemoryStore, type PoolStore, type StateVisitor } from './store.js';

const LEASE_MS = 10_000;
const RECORD_MS = 10 * 60_000;
const TIMEOUT_MS = 2000;
// The format's version is part of the name, so that releases which disagree on it never read each other's records.
const PREFIX = 'diffpool:v1:';

// Compare-and-swap: replaces the record if it is unchanged, and otherwise returns the current one.
const COMPARE_AND_SWAP = `
local stamp, state = unpack(redis.call('HMGET', KEYS[1], 'stamp', 'state'))
if (stamp or '0') ~= ARGV[1] then return {stamp or '0', state or ''} end
redis.call('HSET', KEYS[1], 'stamp', ARGV[2], 'state', ARGV[3])
redis.call('PEXPIRE', KEYS[1], ARGV[4])
redis.call('PUBLISH', KEYS[1], ARGV[2] .. ' ' .. ARGV[3])
return false`;

/** Keeps one endpoint's state in a Redis or Valkey record, and continues in memory if the server is lost. */
export class RedisStore implements PoolStore {
  readonly #name: string;
  readonly #clients: Redis[] = [];
  readonly #connection: Promise<Redis>;
  #listener: StateVisitor = () => {};
  #record = { stamp: 0, text: '' };
  #skewMs = 0;
  #local?: MemoryStore;

  constructor(
    url: string,
    scope: string,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.#name = PREFIX + scope;
    this.#connection = this.#connect(url);
    // The first update reports a failure to connect.
    this.#connection.catch(() => {});
  }

  get leaseMs(): number | undefined {
    return this.#local ? undefined : LEASE_MS;
  }

  async update(change: StateVisitor): Promise<void> {
    try {
      if (!this.#local) return await this.#swap(await this.#connection, change);
    } catch (error) {
      this.#switchToMemory(error);
    }
    return this.#local?.update(change);
  }

  listen(listener: StateVisitor): void {
    this.#listener = listener;
  }

  close(): void {
    const disconnect = (): void => {
      for (const client of this.#clients) client.disconnect();
    };
    this.#connection.then(disconnect, disconnect);
  }

  async #connect(url: string): Promise<Redis> {
    const { Redis } = await import('./redis-client.js');
    const open = async (): Promise<Redis> => {
      const client = new Redis(
        url.replace(/^\w+/, (scheme) => scheme.toLowerCase()),
        {
          lazyConnect: true,
          connectTimeout: TIMEOUT_MS,
          commandTimeout: TIMEOUT_MS,
          retryStrategy: () => null,
          enableReadyCheck: false,
          disableClientInfo: true,
        },
      );
      this.#clients.push(client);
      // The event names the cause, while connect() says only that the connection closed.
      await new Promise((resolve, reject) => client.on('error', reject).connect().then(resolve, reject));
      return client;
    };
    const [commands, updates] = await Promise.all([open(), open()]);
    updates.on('message', (_channel: string, message: string) => {
      const space = message.indexOf(' ');
      this.#receive(Number(message.slice(0, space)), message.slice(space + 1));
    });
    const [[seconds, micros]] = await Promise.all([commands.time(), updates.subscribe(this.#name)]);
    // Runners' clocks differ, so all of them use the server's.
    this.#skewMs = Number(seconds) * 1000 + Number(micros) / 1000 - this.clock.now();
    return commands;
  }

  async #swap(client: Redis, change: StateVisitor): Promise<void> {
    for (;;) {
      const { stamp } = this.#record;
      const state = this.#state();
      const now = this.#now();
      change(state, now);
      // The stamp is a time, so that it still grows after the record expires and is created again.
      const next = Math.max(stamp + 1, Math.floor(now));
      const text = JSON.stringify(state);
      const other = (await client.eval(COMPARE_AND_SWAP, 1, this.#name, stamp, next, text, RECORD_MS)) as
        | [string, string]
        | null;
      if (!other) return this.#receive(next, text);
      if (this.#record.stamp === stamp) this.#record = { stamp: Number(other[0]), text: other[1] };
      else this.#receive(Number(other[0]), other[1]);
    }
  }

  #receive(stamp: number, text: string): void {
    if (this.#local || !(stamp > this.#record.stamp)) return;
    this.#record = { stamp, text };
    try {
      this.#listener(this.#state(), this.#now());
    } catch {
      // The next update fails on the same unreadable record, and switches to memory.
    }
  }

  #switchToMemory(error: unknown): void {
    this.log.warn(
      `Cannot use the store at pool-url (${messageOf(error)}), so this run continues with its own pool. Check pool-url and the server.`,
    );
    const { accounts = {}, lanes = {}, serial = 0 } = (parseJson(this.#record.text) ?? {}) as Partial<PoolState>;
    this.#local = new MemoryStore({ now: () => this.#now() }, { serial, runs: {}, accounts, lanes });
    this.#local.listen((state, now) => this.#listener(state, now));
    this.close();
  }

  #state(): PoolState {
    return this.#record.text ? JSON.parse(this.#record.text) : emptyState();
  }

  #now(): number {
    return this.clock.now() + this.#skewMs;
  }
}
