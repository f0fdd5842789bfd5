import { sum } from '../util/collections.js';
import type { Prompt } from './adapters/adapter.js';
import { messagesOf } from './conversation.js';

// Measured in UTF-8 bytes, one ratio fits code and English (3 to 4 characters a token) and CJK text (1 to 1.5).
const BYTES_PER_TOKEN = 3.6;

export function estimateTextTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

export function estimatePromptTokens(prompt: Prompt): number {
  return estimateTextTokens(prompt.system) + sum(messagesOf(prompt), ({ content }) => estimateTextTokens(content));
}
