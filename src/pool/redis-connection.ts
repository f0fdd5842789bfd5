import { isIP } from 'node:net';
import type { Redis } from 'ioredis';
import { messageOf } from '../util/errors.js';

const TIMEOUT_MS = 2000;
// More than this many in a row means that the nodes disagree.
const MAX_REDIRECTS = 5;

/** One connection to a Redis or Valkey server, which follows a cluster's redirects to the node that has the record. */
export class RedisConnection {
  #client: Promise<Redis>;
  #opened?: Redis;
  #closed = false;

  constructor(private readonly url: string) {
    this.#client = this.#open(new URL(url));
  }

  async run<T>(command: (client: Redis) => Promise<T>): Promise<T> {
    let node = new URL(this.url);
    for (let redirects = 0; ; redirects++) {
      const client = await this.#client;
      try {
        return await command(client);
      } catch (error) {
        const [, host, port] = /^MOVED \d+ (.*):(\d+)$/.exec(messageOf(error)) ?? [];
        if (!port || redirects === MAX_REDIRECTS) throw error;
        node = new URL(node);
        // A node may leave out the host to mean "the same one".
        if (host) node.hostname = isIP(host) === 6 ? `[${host}]` : host;
        node.port = port;
        client.disconnect();
        this.#client = this.#open(node);
      }
    }
  }

  close(): void {
    this.#closed = true;
    this.#opened?.disconnect();
  }

  async #open(node: URL): Promise<Redis> {
    const { Redis } = await import('./redis-client.js');
    if (this.#closed) throw new Error('the connection is closed');
    // ioredis sends no SNI by itself. A node that is named by its address has the certificate of the cluster's name.
    const servername = [node.hostname, new URL(this.url).hostname].find((host) => !isIP(host.replace(/^\[|\]$/g, '')));
    const client = new Redis(node.href, {
      tls: node.protocol === 'rediss:' ? { servername } : undefined,
      lazyConnect: true,
      connectTimeout: TIMEOUT_MS,
      commandTimeout: TIMEOUT_MS,
      retryStrategy: () => null,
      enableReadyCheck: false,
      disableClientInfo: true,
    });
    this.#opened = client;
    // The event names the cause, while connect() says only that the connection closed.
    await new Promise((resolve, reject) => client.on('error', reject).connect().then(resolve, reject));
    return client;
  }
}
