// How a file's bytes become the lines that are shown.
import { decodeText, encodingOf } from '../util/encoding.js';
import { LIMITS } from '../util/limits.js';
import type { Redactor } from '../util/redactor.js';
import { countLines } from '../util/text.js';
import { withoutCredentials } from './credentials.js';
import { cleanLine } from './hunks.js';
import { isNotebook, withoutOutputs } from './notebooks.js';

export function splitLines(text: string): string[] {
  return text.replace(/\n$/, '').split('\n');
}

/** A whole file's lines, without notebook outputs and with credentials masked. Undefined past the limit of lines. */
export function readLines(path: string, content: Buffer, redactor?: Redactor): string[] | undefined {
  const text = decodeText(content);
  if (countLines(text) > LIMITS.fileLines) return undefined;
  return withoutCredentials(path, splitLines(withoutOutputs(path, text) ?? text).map(cleanLine), redactor);
}

/** The UTF-8 bytes of what `readLines` shows, before masking. Most files are returned as they are, without a copy. */
export function searchableBytes(path: string, content: Buffer): Buffer {
  if (encodingOf(content) === 'utf-8' && !isNotebook(path)) return content;
  const text = decodeText(content);
  return Buffer.from(withoutOutputs(path, text) ?? text);
}
