import { channel } from 'node:diagnostics_channel';
import { type Dispatcher, EnvHttpProxyAgent } from 'undici';

// Callers time out their own requests with an abort signal.
const NO_IDLE_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

let shared: Dispatcher | undefined;

/** The connection pool for all HTTP, which honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY. */
export function dispatcher(): Dispatcher {
  shared ??= new EnvHttpProxyAgent({ ...NO_IDLE_TIMEOUTS, proxyTunnel: false });
  return shared;
}

/** Resolves when the next request has been written. Work that blocks the thread then overlaps with its round trip. */
export function nextRequestSent(): Promise<void> {
  const sent = channel('undici:request:bodySent');
  return new Promise((resolve) => {
    const onSent = (): void => {
      sent.unsubscribe(onSent);
      resolve();
    };
    sent.subscribe(onSent);
  });
}
