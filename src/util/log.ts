import type { Redactor } from './redactor.js';
import { oneLine } from './text.js';

export interface Log {
  info(message: string): void;
  warn(message: string): void;
}

/** Untrusted text as one log line with no secret, terminal escape or workflow command. */
export function logLine(redactor: Redactor, text: string): string {
  return oneLine(redactor.redact(text)).replaceAll('##[', '## [').replace(/^::/, ': :');
}
