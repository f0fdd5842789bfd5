// Reads the body of an HTTP 200: an event stream, or one JSON value where a server ignores `stream`.
import { createParser } from 'eventsource-parser';
import type { Dispatcher } from 'undici';
import { parseJson } from '../util/json.js';
import { LIMITS } from '../util/limits.js';
import type { ApiAdapter, ModelReply, ReplyEnd } from './adapters/adapter.js';
import { classify, type LlmFailure, NOT_AN_API } from './failures.js';
import { header } from './rate-limit-headers.js';
import { textOf } from './response-body.js';
import type { HttpCall } from './transport.js';

export const ERROR_CHARS = 8000;
// How an incomplete reply can start: with nothing, keep-alives, or a model's JSON.
const REPLY_START = /^\s*($|:|data:|event:|\{.*"(choices|output|content|id)")/s;
// Usage may follow a stream's finish reason. A server that stays open longer than this is not waited for.
const LINGER_MS = 1000;

const END_FAILURES: Record<ReplyEnd, LlmFailure | undefined> = {
  complete: undefined,
  'cut-off': { kind: 'cut-off', reason: "the model's answer was cut off" },
  refused: { kind: 'filtered', reason: 'the model or its content filter refused it' },
  broken: { kind: 'outage', reason: 'the reply ended before the answer did; if this persists, check base-url and api' },
};

/** Fills `reply` as the body arrives, so that what a broken stream had cost is still known. */
export async function readReply(
  response: Dispatcher.ResponseData,
  adapter: ApiAdapter,
  reply: ModelReply,
  call: HttpCall,
): Promise<LlmFailure | undefined> {
  let events = 0;
  let received = 0;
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
  let linger: NodeJS.Timeout | undefined;
  try {
    for await (const text of textOf(response)) {
      call.onActivity?.();
      received += text.length;
      parser.feed(text);
      if (!events) whole += text;
      if (overflow || received > LIMITS.streamBytes || Math.max(reply.text.length, whole.length) > LIMITS.replyChars) {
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
    // LiteLLM sends its cost header only for replies that are not streamed, and sends zero for an unknown price.
    const cost = Number(header(response.headers, 'x-litellm-response-cost'));
    if (cost > 0 && Number.isFinite(cost)) reply.cost ??= cost;
  }
  if (reply.error) return classify(200, JSON.stringify(reply.error).slice(0, ERROR_CHARS), call.params);
  if (!events && !reply.end && !REPLY_START.test(whole)) return { ...NOT_AN_API, detail: whole.slice(0, ERROR_CHARS) };
  return END_FAILURES[reply.end ?? 'broken'];
}
