// One HTTP exchange with a provider. Nothing here retries.
import { type Dispatcher, request } from 'undici';
import type { ModelConfig } from '../config/models.js';
import type { RateLimitInfo } from '../pool/pool.js';
import { parseJson } from '../util/json.js';
import { dispatcher } from '../util/network.js';
import type { ModelReply, Prompt, RequestParams } from './adapters/adapter.js';
import { classify, classifyNetworkError, type LlmFailure } from './failures.js';
import { type Headers, header, readRateLimits, readRetryDelay } from './rate-limit-headers.js';
import { ERROR_CHARS, readReply } from './read-reply.js';
import { requestTarget } from './request-target.js';
import { textOf } from './response-body.js';

export interface HttpCall {
  config: ModelConfig;
  key: string;
  prompt: Prompt;
  params: RequestParams;
  signal: AbortSignal;
  onRateLimits?(info: RateLimitInfo): void;
  /** Called at the first event. Keep-alive comments do not count. */
  onFirstEvent?(): void;
  /** Called whenever anything arrives, keep-alives included. */
  onActivity?(): void;
}

export interface HttpResult {
  reply: ModelReply;
  failure?: LlmFailure;
  /** The provider rejected the request, so it cost nothing. */
  free: boolean;
}

export type Transport = (call: HttpCall) => Promise<HttpResult>;

export const send: Transport = async (call) => {
  const { config, key, prompt, params, signal } = call;
  const { url, headers, adapter } = requestTarget(config, key);
  const reply: ModelReply = { text: '' };
  try {
    const body = JSON.stringify(adapter.body(config.model, prompt, params));
    const response = await request(url, { method: 'POST', headers, body, signal, dispatcher: dispatcher() });
    call.onActivity?.();
    const rateLimits = readRateLimits(response.headers, Date.now());
    call.onRateLimits?.(rateLimits);
    const ok = response.statusCode === 200;
    const failure = ok ? await readReply(response, adapter, reply, call) : await readError(response, params);
    if (failure?.detail !== undefined) {
      failure.waitMs = readRetryDelay(waitHeaders(failure, response.headers), failure.detail, Date.now());
      const account = /in organization `?(org[\w-]+)/.exec(failure.detail)?.[1];
      if (account && !rateLimits.account) call.onRateLimits?.({ account, quotas: {} });
    }
    return { reply, failure, free: !ok || failure?.kind === 'address' };
  } catch (error) {
    const failure = classifyNetworkError(error);
    return { reply, failure, free: failure.kind !== 'outage' };
  }
};

async function readError(response: Dispatcher.ResponseData, { outputCap }: RequestParams): Promise<LlmFailure> {
  let text = '';
  for await (const part of textOf(response)) {
    text += part;
    if (text.length > ERROR_CHARS) break;
  }
  // Parsing decodes escapes such as \u65e0, so that the error rules can match them.
  const body = JSON.stringify(parseJson(text)) ?? text.slice(0, ERROR_CHARS);
  return classify(response.statusCode, body, { shouldRetry: header(response.headers, 'x-should-retry'), outputCap });
}

/** Quota headers come with every reply, but their reset times are a wait only after a rate limit. */
function waitHeaders({ kind }: LlmFailure, headers: Headers): Headers {
  if (kind === 'rate-limit') return headers;
  return { 'retry-after': headers['retry-after'], 'retry-after-ms': headers['retry-after-ms'], date: headers.date };
}
