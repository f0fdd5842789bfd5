import type { KeyId } from '../pool/key.js';
import type { Prompt } from './adapters/adapter.js';
import type { LlmFailure } from './failures.js';

export interface LlmRequest<T> {
  prompt: Prompt;
  /** Undefined means that the reply is unreadable. */
  read(text: string): T | undefined | Promise<T | undefined>;
  /** The key that answered the request before this one, whose account has the conversation cached. */
  preferKey?: KeyId;
  /** Lower goes first. */
  priority: number;
  /** How many full requests wait behind this one. */
  backlog?: number;
  /** Outcomes that are returned to the caller instead of being retried. */
  handles?: { busy?: boolean; tooLarge?: boolean; cutOff?: boolean; filtered?: boolean };
  onSent?(): void;
  /** Called for each failed attempt, before it is retried. */
  onFailure?(failure: LlmFailure): void;
}

export type LlmResult<T> =
  | { kind: 'answered'; value: T; model: string; text: string; key: KeyId }
  /** Refused at no cost, before any try was used. Capacity has changed, so the caller may resize the work. */
  | { kind: 'busy' }
  | { kind: 'too-large'; maxChars: number }
  | { kind: 'cut-off' }
  | { kind: 'filtered' }
  /** A `general` failure would hit any request. The others are specific to this one. */
  | { kind: 'failed'; reason: string; general: boolean };
