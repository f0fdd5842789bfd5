// How a file's bytes become the lines that are shown.
import { decodeText, encodingOf } from '../util/encoding.js';
import { LIMITS } from '../util/limits.js';
import { countLines } from '../util/text.js';
import { type CredentialScanner, maskLines } from './credentials.js';
import { cleanLine } from './hunks.js';
import { isNotebook, withoutOutputs } from './notebooks.js';

/** A file at one commit. */
export interface FileContent {
  readonly path: string;
  readonly id: string;
  readonly content: Buffer;
}

export function splitLines(text: string): string[] {
  return text.replace(/\n$/, '').split('\n');
}

/** A whole file's lines, without notebook outputs and with credentials masked. Undefined past the limit of lines. */
export function readLines({ path, id, content }: FileContent, scanner: CredentialScanner): string[] | undefined {
  const text = decodeText(content);
  if (countLines(text) > LIMITS.fileLines) return undefined;
  const shown = cleanLine((withoutOutputs(path, text) ?? text).replace(/\n$/, ''));
  return maskLines(shown.split('\n'), scanner.scan(path, id, text));
}

/** The UTF-8 bytes of what `readLines` shows, before masking. Most files are returned as they are, without a copy. */
export function searchableBytes(path: string, content: Buffer): Buffer {
  if (encodingOf(content) === 'utf-8' && !isNotebook(path)) return content;
  const text = decodeText(content);
  return Buffer.from(withoutOutputs(path, text) ?? text);
}
