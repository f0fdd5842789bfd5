// How a file's bytes become the lines that are shown.
import { decodeText } from '../util/encoding.js';
import { LIMITS } from '../util/limits.js';
import type { Redactor } from '../util/redactor.js';
import { countLines } from '../util/text.js';
import { CredentialMask, findCredentials } from './credentials.js';
import { cleanLine } from './hunks.js';
import { withoutOutputs } from './notebooks.js';

export function splitLines(text: string): string[] {
  return text.replace(/\n$/, '').split('\n');
}

/** A whole file's lines, without notebook outputs and with credentials masked. Undefined past the limit of lines. */
export function readLines(path: string, content: Buffer, redactor?: Redactor): string[] | undefined {
  const text = decodeText(content);
  if (countLines(text) > LIMITS.fileLines) return undefined;
  const lines = splitLines(withoutOutputs(path, text) ?? text).map(cleanLine);
  const credentials = findCredentials(path, text, redactor);
  if (!credentials.length) return lines;
  const mask = new CredentialMask(credentials);
  return lines.map((line) => mask.apply(line));
}
