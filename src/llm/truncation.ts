import type { Prompt } from './adapters/adapter.js';
import { messagesOf } from './conversation.js';
import type { LlmFailure } from './failures.js';
import { estimatePromptTokens } from './tokens.js';

// Smaller counts are placeholders from gateways, since no real window is this small.
const SMALLEST_WINDOW = 500;
// A count is too low below this share of the expected one. A cut to half the window leaves less than half the prompt.
const TOO_LOW = { halfWindow: 0.65, wholeWindow: 0.8, wholeWindowOnceCalibrated: 0.9 };
// The share of the window that a prompt may fill, which leaves room for the reply.
const PROMPT_SHARE = 0.85;
// Every tokenizer spends at least one token on each word, each number and each four CJK characters.
const AT_LEAST_ONE_TOKEN = /[A-Za-z]+|\d+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]{1,4}/gu;

/**
 * Some servers, Ollama among them, cut a prompt to their window or to half of it, and answer as if they had read it
 * all. Honest counts land on such sizes too, so a count shows a cut only when it is also too low for the text.
 */
export class TruncationDetector {
  /** The model's counts of whole prompts so far, and our estimates of the same prompts. */
  readonly #totals = { counted: 0, estimated: 0 };

  check(prompt: Prompt, counted = 0): LlmFailure | undefined {
    if (counted < SMALLEST_WINDOW) return undefined;
    const estimate = estimatePromptTokens(prompt);
    const expected = this.#totals.counted ? (estimate * this.#totals.counted) / this.#totals.estimated : estimate;
    const window = this.#windowThatCut(prompt, counted, expected);
    if (window) {
      return {
        kind: 'too-large',
        reason: `the server read only ${counted} tokens of the request; raise its context window`,
        fits: Math.min(1, window / expected) * PROMPT_SHARE,
      };
    }
    this.#totals.counted += counted;
    this.#totals.estimated += estimate;
    return undefined;
  }

  #windowThatCut(prompt: Prompt, counted: number, expected: number): number | undefined {
    const share = counted / expected;
    // Newer releases of Ollama report half the window, plus two or three. People set round windows of either kind.
    const isHalfWindow = [512, 500].some((step) => [2, 3].includes(counted % step));
    if (isHalfWindow && share < TOO_LOW.halfWindow) return 2 * counted;
    const isWholeWindow = counted > 2000 && Math.abs(counted - 2 ** Math.round(Math.log2(counted))) <= 3;
    if (isWholeWindow && share < (this.#totals.counted ? TOO_LOW.wholeWindowOnceCalibrated : TOO_LOW.wholeWindow))
      return counted;
    return isImpossiblyLow(prompt, counted) ? counted : undefined;
  }
}

/** The system prompt is left out, since a server may not count what it has cached. */
function isImpossiblyLow(prompt: Prompt, counted: number): boolean {
  const text = messagesOf(prompt)
    .map(({ content }) => content)
    .join('\n');
  return counted < Buffer.byteLength(text) / 5 && counted < (text.match(AT_LEAST_ONE_TOKEN)?.length ?? 0);
}
