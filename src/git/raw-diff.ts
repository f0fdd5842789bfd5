import { UserError } from '../util/errors.js';

export interface Blob {
  id: string;
  mode: string;
}

/** One changed path. `before` is missing for an added file, and `after` for a deleted one. */
export interface ChangeRecord {
  path: string;
  /** The path at the merge base, for a renamed file. */
  previousPath?: string;
  before?: Blob;
  after?: Blob;
}

export const SYMLINK = '120000';
export const SUBMODULE = '160000';

const HEADER = /^:(\d{6}) (\d{6}) ([0-9a-f]+) ([0-9a-f]+) ([A-Z])\d*$/;

/** Parses `git diff-tree --raw -z`, the only format in which git prints every path exactly. */
export function parseRawDiff(output: Buffer): ChangeRecord[] {
  const fields = output.toString('latin1').split('\0').values();
  const nextPath = (): string => {
    const bytes: string | undefined = fields.next().value;
    if (!bytes) throw new UserError("git's list of changed files is truncated. Run again.");
    return decodePath(bytes);
  };
  const records: ChangeRecord[] = [];
  for (const header of fields) {
    if (!header) continue;
    const [, oldMode, newMode, oldId = '', newId = '', status] = HEADER.exec(header) ?? [];
    if (!oldMode || !newMode) throw new UserError("git's list of changed files cannot be read. Use git 2.31 or later.");
    records.push({
      previousPath: status === 'R' ? nextPath() : undefined,
      path: nextPath(),
      before: status === 'A' ? undefined : { id: oldId, mode: oldMode },
      after: status === 'D' ? undefined : { id: newId, mode: newMode },
    });
  }
  return records;
}

/** Bytes that are not UTF-8 are written as octal escapes, so that two such paths stay distinct. */
export function decodePath(bytes: string): string {
  const path = Buffer.from(bytes, 'latin1').toString();
  return path.includes('\ufffd')
    ? bytes.replace(/[\x80-\xff]/g, (byte) => `\\${byte.charCodeAt(0).toString(8)}`)
    : path;
}
