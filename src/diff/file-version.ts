import { decodeText, encodingOf } from '../util/encoding.js';
import { LIMITS } from '../util/limits.js';
import { countLines } from '../util/text.js';
import type { BlobDiffer } from './blob-differ.js';
import type { Credential } from './credentials/credential.js';
import { CredentialMask, type CredentialScanner } from './credentials.js';
import { type FileContent, splitLines } from './file-text.js';
import type { DiffLine } from './hunks.js';
import { withoutOutputs } from './notebooks.js';

/** One side of a changed file, ready to be diffed. It does not keep the file's text. */
export interface FileVersion {
  /** The blob to diff: the file's own, or a UTF-8 copy of what is shown of it. */
  readonly id: string;
  readonly credentials: readonly Credential[];
  /** For a notebook: the number in the file of each line of the blob. */
  readonly lineNumbers?: readonly number[];
  /** For a notebook: the lines with a credential, which the blob may leave out. */
  readonly credentialLines?: readonly DiffLine[];
}

/** Returns undefined for a file that is past the limit of lines. */
export async function readVersion(
  { path, id, content }: FileContent,
  differ: BlobDiffer,
  scanner: CredentialScanner,
): Promise<FileVersion | undefined> {
  const text = decodeText(content);
  if (countLines(text) > LIMITS.fileLines) return undefined;
  const credentials = scanner.scan(path, id, text);
  const notebook = withoutOutputs(path, text);
  if (notebook === undefined)
    return { id: encodingOf(content) === 'utf-8' ? id : await differ.store(text), credentials };

  // Blank lines are dropped, or git would line up the blanks of two versions instead of their code.
  const shown = numbered(notebook).filter((line) => line.text.trim());
  const mask = new CredentialMask(credentials);
  return {
    id: await differ.store(shown.map((line) => `${line.text}\n`).join('')),
    credentials,
    lineNumbers: shown.map((line) => line.number),
    credentialLines: credentials.length ? numbered(text).filter((line) => mask.piecesIn(line.text).length) : [],
  };
}

function numbered(text: string): DiffLine[] {
  return splitLines(text).map((line, index) => ({ sign: '+', number: index + 1, text: line }));
}
