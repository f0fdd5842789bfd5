import { sum } from '../util/collections.js';
import type { Prompt } from './adapters/adapter.js';

export interface Message {
  role: 'user' | 'assistant';
  content: string;
}

/** Everything after the system prompt, in order. It starts and ends with a user message. */
export function messagesOf({ user, turns = [] }: Prompt): Message[] {
  return [
    { role: 'user', content: user },
    ...turns.flatMap((turn): Message[] => [
      { role: 'assistant', content: turn.assistant },
      { role: 'user', content: turn.user },
    ]),
  ];
}

export function promptChars(prompt: Prompt): number {
  return prompt.system.length + sum(messagesOf(prompt), ({ content }) => content.length);
}

/**
 * The indexes in `messagesOf` that get a cache breakpoint. A provider reads its cache only at a breakpoint, so a
 * follow-up also marks the message that the request before it ended with.
 */
export function cacheBreakpoints({ turns = [], cacheBreakpoint }: Prompt): number[] {
  const last = 2 * turns.length;
  return [...(turns.length ? [last - 2] : []), ...(cacheBreakpoint ? [last] : [])];
}
