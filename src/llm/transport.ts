// One HTTP exchange with a provider. Nothing here retries.
import { createParser } from 'eventsource-parser';
import { type Dispatcher, request } from 'undici';
import { type Api, endpointUrl } from '../config/endpoint.js';
import type { ModelConfig } from '../config/models.js';
import type { RateLimitInfo } from '../pool/pool.js';
import { parseJson } from '../util/json.js';
import { LIMITS } from '../util/limits.js';
import { dispatcher } from '../util/network.js';
import { VERSION } from '../util/version.js';
import type { ApiAdapter, ModelReply, Prompt, RequestParams } from './adapters/adapter.js';
import { chat } from './adapters/chat.js';
import { messages } from './adapters/messages.js';
import { responses } from './adapters/responses.js';
import { classify, classifyNetworkError, type LlmFailure, NOT_AN_API } from './failures.js';
import { header, readRateLimits, readRetryDelay } from './rate-limit-headers.js';

const ADAPTERS: Record<Api, ApiAdapter> = { chat, responses, messages };
// How an incomplete reply can start: with nothing, keep-alives, or a model's JSON.
const REPLY_START = /^\s*($|:|data:|event:|\{.*"(choices|output|content|id)")/s;
const ERROR_CHARS = 8000;
// Usage may follow a stream's finish reason. A server that stays open longer than this is not waited for.
const LINGER_MS = 1000;

export interface HttpCall {
  config: ModelConfig;
  key: string;
  prompt: Prompt;
  params: RequestParams;
  signal: AbortSignal;
  onRateLimits?(info: RateLimitInfo): void;
  /** Called at the first event. Keep-alive comments do not count. */
  onFirstEvent?(): void;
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
  const adapter = ADAPTERS[config.api];
  const url = endpointUrl(config.baseUrl, config.api);
  const azure =
    config.api !== 'messages' &&
    (/\.azure(-api)?\.\w+$/.test(url.hostname) ||
      /\/openai\/deployments\//.test(url.pathname) ||
      url.searchParams.has('api-version'));
  const headers = {
    'content-type': 'application/json',
    'user-agent': `diffpool/${VERSION}`,
    ...(azure && key ? { 'api-key': key } : adapter.headers(key)),
    ...Object.fromEntries(Object.entries(config.headers).map(([name, value]) => [name.toLowerCase(), value])),
  };
  const reply: ModelReply = { text: '' };
  try {
    const body = JSON.stringify(adapter.body(config.model, prompt, params));
    const response = await request(url, { method: 'POST', headers, body, signal, dispatcher: dispatcher() });
    call.onRateLimits?.(readRateLimits(response.headers, Date.now()));
    const ok = response.statusCode === 200;
    const failure = ok
      ? await readReply(response, adapter, reply, call)
      : classify(response.statusCode, await readStart(response), header(response.headers, 'x-should-retry'));
    if (failure?.detail !== undefined) {
      // Quota headers come with every reply, but their reset times are a wait only after a rate limit.
      const waitHeaders =
        failure.kind === 'rate-limit'
          ? response.headers
          : {
              'retry-after': response.headers['retry-after'],
              'retry-after-ms': response.headers['retry-after-ms'],
              date: response.headers.date,
            };
      failure.waitMs = readRetryDelay(waitHeaders, failure.detail, Date.now());
      const account = /in organization `?(org[\w-]+)/.exec(failure.detail)?.[1];
      if (account && !readRateLimits(response.headers, 0).account) call.onRateLimits?.({ account, quotas: {} });
    }
    return { reply, failure, free: !ok || failure?.kind === 'address' };
  } catch (error) {
    const failure = classifyNetworkError(error);
    return { reply, failure, free: failure.kind !== 'outage' };
  }
};

async function readStart(response: Dispatcher.ResponseData): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  for await (const part of response.body) {
    text += decoder.decode(part, { stream: true });
    if (text.length > ERROR_CHARS) break;
  }
  // Parsing decodes escapes such as \u65e0, so that the error rules can match them.
  return JSON.stringify(parseJson(text)) ?? text.slice(0, ERROR_CHARS);
}

/** Fills `reply` from an event stream, or from one JSON body where a server ignores `stream`. */
async function readReply(
  response: Dispatcher.ResponseData,
  adapter: ApiAdapter,
  reply: ModelReply,
  call: HttpCall,
): Promise<LlmFailure | undefined> {
  let events = 0;
  let bytes = 0;
  let whole = '';
  let overflow = false;
  const parser = createParser({
    maxBufferSize: 4 * LIMITS.replyChars,
    onError: (error) => {
      overflow ||= error.type === 'max-buffer-size-exceeded';
    },
    onEvent: ({ event, data }) => {
      if (events++ === 0) call.onFirstEvent?.();
      const payload = parseJson(data) ?? data.trim();
      adapter.read(payload, reply);
      if (event === 'error') reply.error ??= payload;
    },
  });
  const decoder = new TextDecoder();
  let linger: NodeJS.Timeout | undefined;
  try {
    for await (const part of response.body) {
      const text = decoder.decode(part, { stream: true });
      bytes += part.length;
      parser.feed(text);
      if (!events) whole += text;
      if (overflow || bytes > LIMITS.streamBytes || Math.max(reply.text.length, whole.length) > LIMITS.replyChars) {
        return { kind: 'unreadable', reason: 'the reply went past the size limit without ending' };
      }
      if (reply.error) break;
      if (reply.end) linger ??= setTimeout(() => response.body.destroy(), LINGER_MS);
    }
    parser.feed('\n\n');
  } catch (error) {
    if (!reply.end) throw error;
  } finally {
    clearTimeout(linger);
  }
  if (!events) {
    adapter.read(parseJson(whole), reply);
    // LiteLLM sends zero for a model whose price it does not know.
    const cost = Number(header(response.headers, 'x-litellm-response-cost'));
    if (cost > 0 && Number.isFinite(cost)) reply.cost ??= cost;
  }
  if (reply.error) return classify(200, JSON.stringify(reply.error).slice(0, ERROR_CHARS));
  if (!events && !reply.end && !REPLY_START.test(whole)) return { ...NOT_AN_API, detail: whole.slice(0, ERROR_CHARS) };
  return END_FAILURES[reply.end ?? 'broken'];
}

const END_FAILURES: Record<NonNullable<ModelReply['end']>, LlmFailure | undefined> = {
  complete: undefined,
  'cut-off': { kind: 'cut-off', reason: "the model's answer was cut off" },
  refused: { kind: 'filtered', reason: 'the model or its content filter refused it' },
  broken: { kind: 'outage', reason: 'the reply ended before the answer did; if this persists, check base-url and api' },
};
