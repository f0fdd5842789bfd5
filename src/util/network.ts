import { channel } from 'node:diagnostics_channel';
import { type Dispatcher, EnvHttpProxyAgent } from 'undici';

// Callers time out their own requests with an abort signal.
const NO_IDLE_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };
// There may be no next request, or its server may be unreachable.
const MAX_WAIT_FOR_REQUEST_MS = 100;

let shared: Dispatcher | undefined;

/** The connection pool for all HTTP, which honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY. */
export function dispatcher(): Dispatcher {
  shared ??= new EnvHttpProxyAgent({ ...NO_IDLE_TIMEOUTS, proxyTunnel: false });
  return shared;
}

/**
 * Loads a large module once the requests that are being started have been written. Loading blocks the thread, and so
 * overlaps with their round trip instead of delaying them.
 */
export async function duringNextRequest<T>(load: () => Promise<T>): Promise<T> {
  const sent = channel('undici:request:bodySent');
  await new Promise<void>((resolve) => {
    const proceed = (): void => {
      sent.unsubscribe(proceed);
      clearTimeout(timer);
      setImmediate(resolve);
    };
    const timer = setTimeout(proceed, MAX_WAIT_FOR_REQUEST_MS);
    sent.subscribe(proceed);
  });
  return load();
}
