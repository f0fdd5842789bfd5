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

const WIRES: Record<Api, ApiAdapter> = { chat, responses, messages };
// What a reply that broke off early can look like: nothing, keep-alives, or a model's JSON.
const REPLY_START = /^\s*($|:|data:|event:|\{.*"(choices|output|content|id)")/s;
const ERROR_CHARS = 8000;
// After a stream's last word, its usage may still follow; a server that then stays open is not waited for.
const LINGER_MS = 1000;

export interface HttpCall {
  candidate: ModelConfig;
  key: string;
  prompt: Prompt;
  options: RequestParams;
  signal: AbortSignal;
  onRateLimits?(reading: RateLimitInfo): void;
  /** Called at the first event. Keep-alive comments do not count. */
  onFirstEvent?(): void;
}

export interface HttpResult {
  reply: ModelReply;
  fault?: LlmFailure;
  /** The provider turned the request away, so it cost nothing. */
  free: boolean;
}

export type Transport = (call: HttpCall) => Promise<HttpResult>;

export const send: Transport = async (call) => {
  const { candidate, key, prompt, options, signal } = call;
  const wire = WIRES[candidate.api];
  const url = endpointUrl(candidate.baseUrl, candidate.api);
  const azure =
    candidate.api !== 'messages' &&
    (/\.azure(-api)?\.\w+$/.test(url.hostname) ||
      /\/openai\/deployments\//.test(url.pathname) ||
      url.searchParams.has('api-version'));
  const headers = {
    'content-type': 'application/json',
    'user-agent': `diffpool/${VERSION}`,
    ...(azure && key ? { 'api-key': key } : wire.headers(key)),
    ...Object.fromEntries(Object.entries(candidate.headers).map(([name, value]) => [name.toLowerCase(), value])),
  };
  const reply: ModelReply = { text: '' };
  try {
    const body = JSON.stringify(wire.body(candidate.model, prompt, options));
    const response = await request(url, { method: 'POST', headers, body, signal, dispatcher: dispatcher() });
    call.onRateLimits?.(readRateLimits(response.headers, Date.now()));
    const ok = response.statusCode === 200;
    const fault = ok
      ? await readReply(response, wire, reply, call)
      : classify(response.statusCode, await readStart(response), header(response.headers, 'x-should-retry'));
    if (fault?.detail !== undefined) {
      // Allowance headers come with every reply, and ask for a wait only when the pace is at fault.
      const told =
        fault.kind === 'rate-limit'
          ? response.headers
          : {
              'retry-after': response.headers['retry-after'],
              'retry-after-ms': response.headers['retry-after-ms'],
              date: response.headers.date,
            };
      fault.waitMs = readRetryDelay(told, fault.detail, Date.now());
      const account = /in organization `?(org[\w-]+)/.exec(fault.detail)?.[1];
      if (account && !readRateLimits(response.headers, 0).account) call.onRateLimits?.({ account, allowances: {} });
    }
    return { reply, fault, free: !ok || fault?.kind === 'address' };
  } catch (error) {
    const fault = classifyNetworkError(error);
    return { reply, fault, free: fault.kind !== 'outage' };
  }
};

async function readStart(response: Dispatcher.ResponseData): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  for await (const part of response.body) {
    text += decoder.decode(part, { stream: true });
    if (text.length > ERROR_CHARS) break;
  }
  // Parsing undoes escapes such as \u65e0, which the fault table must see through.
  return JSON.stringify(parseJson(text)) ?? text.slice(0, ERROR_CHARS);
}

/** Fills `reply` from an event stream, or from one JSON body where a server ignores `stream`. */
async function readReply(
  response: Dispatcher.ResponseData,
  wire: ApiAdapter,
  reply: ModelReply,
  call: HttpCall,
): Promise<LlmFailure | undefined> {
  let [events, bytes, whole, overflow] = [0, 0, '', false];
  const parser = createParser({
    maxBufferSize: 4 * LIMITS.replyChars,
    onError: (error) => {
      overflow ||= error.type === 'max-buffer-size-exceeded';
    },
    onEvent: ({ event, data }) => {
      if (events++ === 0) call.onFirstEvent?.();
      const payload = parseJson(data) ?? data.trim();
      wire.read(payload, reply);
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
  if (!events) wire.read(parseJson(whole), reply);
  if (reply.error) return classify(200, JSON.stringify(reply.error).slice(0, ERROR_CHARS));
  if (!events && !reply.end && !REPLY_START.test(whole)) return { ...NOT_AN_API, detail: whole.slice(0, ERROR_CHARS) };
  return END_FAULTS[reply.end ?? 'broken'];
}

const END_FAULTS: Record<NonNullable<ModelReply['end']>, LlmFailure | undefined> = {
  complete: undefined,
  'cut-off': { kind: 'cut-off', reason: "the model's answer was cut off" },
  refused: { kind: 'filtered', reason: 'the model or its content filter refused it' },
  broken: { kind: 'outage', reason: 'the reply ended before the answer did; if this persists, check base-url and api' },
};
