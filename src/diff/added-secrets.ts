import { REDACTED } from '../util/redactor.js';
import type { Credential } from './credentials/credential.js';
import { CredentialMask } from './credentials.js';
import type { DiffLine, Hunk } from './hunks.js';

/** A credential that the change adds. */
export interface AddedSecret {
  readonly kind: string;
  readonly line: DiffLine;
}

/** The credentials in the two versions of a file. */
export interface FileCredentials {
  readonly before: readonly Credential[];
  readonly after: readonly Credential[];
}

export interface MaskedHunks {
  readonly hunks: Hunk[];
  readonly addedSecrets: readonly AddedSecret[];
}

/**
 * Masks the credentials in a file's hunks, and lists each new one at its first line. `hiddenLines` are added lines
 * that the hunks leave out, such as a notebook's outputs: a credential in them is committed all the same.
 */
export function maskHunks(
  hunks: Hunk[],
  { before, after }: FileCredentials,
  hiddenLines: readonly DiffLine[],
): MaskedHunks {
  if (!before.length && !after.length) return { hunks, addedSecrets: [] };
  const mask = new CredentialMask([...before, ...after]);
  const known = new Set(before.flatMap(({ harmless, pieces }) => (harmless ? [] : pieces)));
  const unreported = new Map<string, Credential>();
  for (const credential of after.filter(({ harmless }) => !harmless)) {
    for (const piece of credential.pieces)
      if (!known.has(piece) && !unreported.has(piece)) unreported.set(piece, credential);
  }

  const addedSecrets: AddedSecret[] = [];
  const report = (line: DiffLine, masked: DiffLine): void => {
    const found = mask.piecesIn(line.text).flatMap((piece) => unreported.get(piece) ?? []);
    if (found[0]) addedSecrets.push({ kind: found[0].kind, line: masked });
    for (const { pieces } of new Set(found)) for (const piece of pieces) unreported.delete(piece);
  };
  const maskLine = (line: DiffLine): DiffLine => {
    const text = mask.apply(line.text);
    if (text === line.text) return line;
    const masked = { ...line, text };
    if (line.sign === '+') report(line, masked);
    return masked;
  };
  const maskedHunks = hunks.map((hunk) => hunk.map(maskLine));
  for (const line of hiddenLines) report(line, { ...line, text: REDACTED });
  return { hunks: maskedHunks, addedSecrets };
}
