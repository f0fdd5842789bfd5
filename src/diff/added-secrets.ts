import type { ChangeRecord } from '../git/raw-diff.js';
import type { Repository } from '../git/repository.js';
import { findCredentials, masker } from './credentials.js';
import { cleanLine, type DiffLine, type Hunk } from './hunks.js';

/** A credential that the change adds. */
export interface AddedSecret {
  readonly kind: string;
  readonly line: DiffLine;
}

// A hunk may show the middle of a private key, without the lines that say what it is.
const KEY_FRAGMENT = /^\s*[A-Za-z0-9+/]{60,}={0,2}$|PRIVATE KEY/;

export interface MaskedHunks {
  readonly hunks: Hunk[];
  readonly addedSecrets: readonly AddedSecret[];
}

/** Masks the credentials in a file's hunks, and lists those that the change adds. */
export async function maskHunks(repository: Repository, record: ChangeRecord, hunks: Hunk[]): Promise<MaskedHunks> {
  const lines = hunks.flat();
  const needsWholeFile = lines.some((line) => KEY_FRAGMENT.test(line.text));
  const side = async (id: string | undefined, otherSign: string): Promise<string[]> => {
    if (!id) return [];
    if (!needsWholeFile) return lines.filter((line) => line.sign !== otherSign).map((line) => line.text);
    return String((await repository.blobs([id])).get(id))
      .split('\n')
      .map(cleanLine);
  };
  const old = findCredentials(record.path, await side(record.before?.id, '+'));
  const current = findCredentials(record.path, await side(record.after?.id, '-'));
  if (!old.length && !current.length) return { hunks, addedSecrets: [] };

  const known = new Set(old.flatMap((credential) => credential.pieces));
  const addedSecrets = new Map<DiffLine, AddedSecret>();
  for (const { kind, pieces, harmless } of current) {
    const fresh = harmless ? [] : pieces.filter((piece) => !known.has(piece));
    const line = lines.find(({ sign, text }) => sign === '+' && fresh.some((piece) => text.includes(piece)));
    if (line) addedSecrets.set(line, { kind, line });
  }
  const mask = masker([...old, ...current]);
  const maskLine = (line: DiffLine): DiffLine => ({ ...line, text: mask(line.text) });
  return {
    hunks: hunks.map((hunk) => hunk.map(maskLine)),
    addedSecrets: [...addedSecrets.values()].map(({ kind, line }) => ({ kind, line: maskLine(line) })),
  };
}
