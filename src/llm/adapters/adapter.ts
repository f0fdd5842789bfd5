import * as z from 'zod';

export interface Prompt {
  /** The same for every request of its kind, and sent first, so that providers can cache it. */
  system: string;
  user: string;
  /** Follow-ups, which come after `user`: what the model replied, and what it is told next. */
  turns?: readonly { assistant: string; user: string }[];
  /** Set when a follow-up may come, so that the provider caches the conversation up to its last message. */
  cacheBreakpoint?: boolean;
  /** Set by the client: the index of the last message up to which an earlier request had the conversation cached. */
  cachedMessage?: number;
  schema: { name: string; schema: object };
}

/** The optional parts of a request, any of which a server may refuse. */
export interface Features {
  format: 'schema' | 'json' | 'text';
  temperature?: number;
  effort?: string;
  streamUsage: boolean;
  cacheControl: boolean;
  noStore: boolean;
  /** The first is the name that the output cap is sent under. */
  capFields: readonly string[];
  /** Whether the cap may be higher than what nearly every server accepts. */
  highCap: boolean;
}

export interface RequestParams extends Features {
  outputCap?: number;
}

export type ReplyEnd = 'complete' | 'cut-off' | 'refused' | 'broken';

/** What the provider counted. Any of it may be missing. */
export interface ReplyUsage {
  inputTokens?: number;
  /** Parts of `inputTokens`. */
  cachedInputTokens?: number;
  cacheWriteTokens?: number;
  outputTokens?: number;
  /** A part of `outputTokens`. */
  reasoningTokens?: number;
  /** US dollars. */
  cost?: number;
}

/** A reply, filled in as its events arrive. */
export interface ModelReply extends ReplyUsage {
  text: string;
  /** Missing until the stream says that it is over. */
  end?: ReplyEnd;
  /** How much of the model's thinking came as events. */
  streamedThinkingChars?: number;
  /** An error that came inside a 200. */
  error?: unknown;
}

export interface ApiAdapter {
  headers?: Record<string, string>;
  body(model: string, prompt: Prompt, params: RequestParams): object;
  /** Reads one event of a stream, or the whole body from a server that did not stream. */
  read(payload: unknown, reply: ModelReply): void;
}

/** A field that servers leave out, set to null or fill with something else. */
export function loose<T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> {
  return schema.optional().catch(undefined);
}

export const text = loose(z.string());

export function capField({ capFields: [name], outputCap }: RequestParams): object {
  return name ? { [name]: outputCap } : {};
}

export function countThinking(reply: ModelReply, thinking = ''): void {
  if (thinking) reply.streamedThinkingChars = (reply.streamedThinkingChars ?? 0) + thinking.length;
}
