import type { Prompt } from './adapters/adapter.js';
import { messagesOf } from './conversation.js';
import type { LlmFailure } from './failures.js';

// Smaller counts are placeholders from gateways, since no real window is this small.
const SMALLEST_WINDOW = 500;
const USUAL_WINDOWS = [2048, 4096, 8192, 16_384, 32_768];

/**
 * Some servers, Ollama among them, cut a prompt to their window and answer as if they had read it all. The sign is a
 * token count that is too low for the text. The system prompt is left out, since a server may not count what it cached.
 */
export function detectTruncation(prompt: Prompt, inputTokens = 0): LlmFailure | undefined {
  const { system } = prompt;
  const user = messagesOf(prompt)
    .map(({ content }) => content)
    .join('');
  if (inputTokens < SMALLEST_WINDOW || inputTokens >= (system.length + user.length) / 4) return undefined;
  const fillsWindow = USUAL_WINDOWS.some((window) => Math.abs(window - inputTokens) <= 2);
  // Every tokenizer spends at least one token on each word and number.
  const fewestTokens = (): number => Math.min(user.match(/[A-Za-z]+|\d+/g)?.length ?? 0, user.length / 5);
  if (!fillsWindow && inputTokens >= fewestTokens()) return undefined;
  return {
    kind: 'too-large',
    reason: `the server read only ${inputTokens} tokens of the request; raise its context window`,
    fits: (inputTokens * 3) / (system.length + user.length),
  };
}
