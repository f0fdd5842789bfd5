import type { Clock } from '../util/clock.js';
import { messageOf } from '../util/errors.js';
import type { Log } from '../util/log.js';
import { restoreLimits } from './account-limits.js';
import { RedisConnection } from './redis-connection.js';
import { emptyState, type PoolState } from './state.js';
import { MemoryStore, type PoolStore, type StateVisitor } from './store.js';

const LEASE_MS = 10_000;
const RECORD_MS = 10 * 60_000;
// The format's version is part of the name, so that releases which disagree on it never read each other's records.
const PREFIX = 'diffpool:v1:';

const ACL = '~diffpool:* &diffpool:* +eval +hmget +hset +pexpire +publish +subscribe +time';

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
  readonly #commands: RedisConnection;
  readonly #updates: RedisConnection;
  readonly #connected: Promise<void>;
  #listener: StateVisitor = () => {};
  #record = { stamp: 0, text: '' };
  #lastGood = emptyState();
  #skewMs = 0;
  #local?: MemoryStore;

  constructor(
    url: string,
    scope: string,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.#name = PREFIX + scope;
    this.#commands = new RedisConnection(url);
    this.#updates = new RedisConnection(url);
    this.#connected = this.#connect();
    // The first update reports a failure to connect.
    this.#connected.catch(() => {});
  }

  get leaseMs(): number | undefined {
    return this.#local ? undefined : LEASE_MS;
  }

  async update(change: StateVisitor): Promise<void> {
    try {
      if (!this.#local) return await this.#swap(change);
    } catch (error) {
      this.#switchToMemory(error);
    }
    return this.#local?.update(change);
  }

  listen(listener: StateVisitor): void {
    this.#listener = listener;
  }

  close(): void {
    this.#commands.close();
    this.#updates.close();
  }

  async #connect(): Promise<void> {
    const [[seconds, micros]] = await Promise.all([
      this.#commands.run((client) => client.time()),
      // A cluster passes each message to every node, so any node will do.
      this.#updates.run((client) => client.on('message', this.#onMessage).subscribe(this.#name)),
    ]);
    // Runners' clocks differ, so all of them use the server's.
    this.#skewMs = Number(seconds) * 1000 + Number(micros) / 1000 - this.clock.now();
  }

  readonly #onMessage = (_channel: string, message: string): void => {
    const space = message.indexOf(' ');
    this.#receive(Number(message.slice(0, space)), message.slice(space + 1));
  };

  async #swap(change: StateVisitor): Promise<void> {
    await this.#connected;
    for (;;) {
      const { stamp } = this.#record;
      const state = this.#state();
      const now = this.#now();
      change(state, now);
      // The stamp is a time, so that it still grows after the record expires and is created again.
      const next = Math.max(stamp + 1, Math.floor(now));
      const text = JSON.stringify(state);
      const other = (await this.#commands.run((client) =>
        client.eval(COMPARE_AND_SWAP, 1, this.#name, stamp, next, text, RECORD_MS),
      )) as [string, string] | null;
      if (!other) return this.#receive(next, text);
      const current = { stamp: Number(other[0]), text: other[1] };
      // Unless a message has brought a newer one meanwhile, this is the record, even if its stamp went back.
      if (this.#record.stamp === stamp && !(current.stamp > stamp)) this.#record = current;
      else this.#receive(current.stamp, current.text);
    }
  }

  #receive(stamp: number, text: string): void {
    if (this.#local || !(stamp > this.#record.stamp)) return;
    this.#record = { stamp, text };
    try {
      const state = this.#state();
      this.#listener(state, this.#now());
      this.#lastGood = state;
    } catch {
      // The next update fails on the same unreadable record, and switches to memory.
    }
  }

  #switchToMemory(error: unknown): void {
    const cause = messageOf(error);
    const remedy = /NOPERM|ACL|user executing the script/.test(cause)
      ? `The user needs the ACL rules "${ACL}".`
      : 'Check pool-url and the server.';
    this.log.warn(`Cannot use the store at pool-url (${cause}), so this run continues with its own pool. ${remedy}`);
    // Other runs' leases would never be released here. Their cooldowns and limits still hold.
    this.#local = new MemoryStore({ now: () => this.#now() }, { ...this.#lastGood, runs: {} });
    this.#local.listen((state, now) => this.#listener(state, now));
    this.close();
  }

  #state(): PoolState {
    const state: PoolState = this.#record.text ? JSON.parse(this.#record.text) : emptyState();
    // The serial number decreases only when the server has lost the record, as in a failover.
    if (state.serial < this.#lastGood.serial) restoreLimits(state, structuredClone(this.#lastGood));
    return state;
  }

  #now(): number {
    return this.clock.now() + this.#skewMs;
  }
}
