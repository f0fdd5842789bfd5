import { sum } from '../util/collections.js';
import { digest } from '../util/hash.js';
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

/** The messages, with `withBreakpoint` applied where the cache is to be read and where it is to be written. */
export function messagesToSend(
  prompt: Prompt,
  cacheControl: boolean,
  withBreakpoint: (content: string) => object[],
): { role: Message['role']; content: string | object[] }[] {
  return messagesOf(prompt).map(({ role, content }, index, all) => {
    const isBreakpoint = index === prompt.cachedMessage || (prompt.cacheBreakpoint && index === all.length - 1);
    return { role, content: cacheControl && isBreakpoint ? withBreakpoint(content) : content };
  });
}

/**
 * Remembers which conversations were cached. A provider reads its cache only at a breakpoint, so a follow-up repeats
 * the earlier one. Anywhere else, a breakpoint would pay for a write that nothing reads.
 */
export class CacheIndex {
  readonly #written = new Set<string>();

  /** Returns the prompt with its `cachedMessage`, and records its own breakpoint. */
  track(prompt: Prompt): Prompt {
    const messages = messagesOf(prompt);
    const idUpTo = (index: number): string => digest([prompt.system, messages.slice(0, index + 1)], 16);
    const last = messages.length - 1;
    const cachedMessage = messages.findLastIndex(
      ({ role }, index) => role === 'user' && index < last && this.#written.has(idUpTo(index)),
    );
    if (prompt.cacheBreakpoint) this.#written.add(idUpTo(last));
    return cachedMessage < 0 ? prompt : { ...prompt, cachedMessage };
  }
}
