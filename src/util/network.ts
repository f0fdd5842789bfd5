import { type Dispatcher, EnvHttpProxyAgent } from 'undici';

// Callers time out their own requests with an abort signal.
const NO_IDLE_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

let shared: Dispatcher | undefined;

/** The connection pool for all HTTP, which honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY. */
export function dispatcher(): Dispatcher {
  shared ??= new EnvHttpProxyAgent({ ...NO_IDLE_TIMEOUTS, proxyTunnel: false });
  return shared;
}
