import type { Blob } from '../git/raw-diff.js';
import type { Repository } from '../git/repository.js';
import { encodingOf } from '../util/encoding.js';
import { LIMITS, megabytes } from '../util/limits.js';
import { grouped } from '../util/text.js';
import { maskHunks } from './added-secrets.js';
import { isBinary, isLargeBinary, isLfsPointer } from './binaries.js';
import { BlobDiffer } from './blob-differ.js';
import type { ChangedFile } from './changes.js';
import type { CredentialScanner } from './credentials.js';
import { type FileVersion, readVersion } from './file-version.js';
import type { DiffLine, Hunk } from './hunks.js';
import { isPrivate } from './private-files.js';

/** A file on its way to being diffed. It has no versions if it is left out. */
interface PreparedFile {
  file: ChangedFile;
  before?: FileVersion;
  after?: FileVersion;
}

/** The changed files, read and scanned for credentials. */
export interface Contents {
  /** Returns the files with their hunks, or with the reason why they have none. Most of this is git's work. */
  diff(): Promise<ChangedFile[]>;
}

export async function readContents(
  repository: Repository,
  files: readonly ChangedFile[],
  scanner: CredentialScanner,
): Promise<Contents> {
  const [sizes, differ] = await Promise.all([
    repository.sizes(files.flatMap(blobsToRead)),
    BlobDiffer.create(repository),
  ]);
  const bytesOf = (file: ChangedFile): number => Math.max(0, ...blobsToRead(file).map((id) => sizes.get(id) ?? 0));
  const sized = files.map((file) => checkSize(file, bytesOf(file)));

  const prepared: PreparedFile[] = [];
  const blobs = repository.contents(sized.flatMap(blobsToRead));
  try {
    for (const file of sized) {
      const contents = new Map<string, Buffer>();
      for (const id of blobsToRead(file)) contents.set(id, (await blobs.next()).value);
      const entry = await prepare(file, contents, differ, scanner);
      // It will be read again for context.
      if (file.after && entry.after) repository.keep(file.after.id, contents.get(file.after.id) as Buffer);
      prepared.push(entry);
    }
  } finally {
    await blobs.return(undefined);
  }
  return { diff: () => diffFiles(prepared, differ) };
}

async function diffFiles(prepared: readonly PreparedFile[], differ: BlobDiffer): Promise<ChangedFile[]> {
  const hunks = await differ.diff(prepared.map(({ before, after }) => ({ before: before?.id, after: after?.id })));
  return prepared.map((entry, index) => (entry.file.leftOut ? entry.file : withHunks(entry, hunks[index] ?? [])));
}

function blobsToRead({ before, after, leftOut }: ChangedFile): string[] {
  return leftOut ? [] : [before, after].flatMap((blob) => blob?.id ?? []);
}

function checkSize(file: ChangedFile, bytes: number): ChangedFile {
  if (isLargeBinary(file.path, bytes)) return skip(file, 'binary');
  return bytes > LIMITS.fileBytes ? tooLarge(file, megabytes(LIMITS.fileBytes)) : file;
}

async function prepare(
  file: ChangedFile,
  contents: ReadonlyMap<string, Buffer>,
  differ: BlobDiffer,
  scanner: CredentialScanner,
): Promise<PreparedFile> {
  if (file.leftOut || !file.after) return { file };
  const contentOf = ({ id }: Blob): Buffer => contents.get(id) as Buffer;
  const content = contentOf(file.after);
  if (isLfsPointer(content)) return { file: skip(file, 'Git LFS pointer') };
  if (isBinary(file.path, content)) return { file: skip(file, 'binary') };

  const read = (path: string, blob: Blob): Promise<FileVersion | undefined> =>
    readVersion({ path, id: blob.id, content: contentOf(blob) }, differ, scanner);
  const [before, after] = await Promise.all([
    file.before && read(file.previousPath ?? file.path, file.before),
    read(file.path, file.after),
  ]);
  if (!after || (file.before && !before)) return { file: tooLarge(file, `${grouped(LIMITS.fileLines)} lines`) };
  return { file: encodingOf(content) === 'utf-8' ? file : { ...file, isUtf16: true }, before, after };
}

function withHunks({ file, before, after }: PreparedFile, hunks: Hunk[]): ChangedFile {
  const renumber = (line: DiffLine): DiffLine => {
    const version = line.sign === '-' ? before : after;
    return { ...line, number: version?.lineNumbers?.[line.number - 1] ?? line.number };
  };
  const isNotebook = Boolean(before?.lineNumbers ?? after?.lineNumbers);
  const numbered = isNotebook ? hunks.map((hunk) => hunk.map(renumber)) : hunks;
  const masked = maskHunks(
    // The unchanged lines of a file such as .env are likely to be secrets in a form that is not recognised.
    isPrivate(file.path) ? numbered.map((hunk) => hunk.filter(({ sign }) => sign !== ' ')) : numbered,
    { before: before?.credentials ?? [], after: after?.credentials ?? [] },
    after?.credentialLines ?? [],
  );
  const read = { ...file, ...masked };
  if (hunks.length) return read;
  if (!before) return skip(read, 'empty');
  return skip(read, isNotebook ? 'only its outputs changed' : 'only its encoding changed');
}

function skip(file: ChangedFile, reason: string): ChangedFile {
  return { ...file, leftOut: { status: 'skipped', reason } };
}

function tooLarge(file: ChangedFile, limit: string): ChangedFile {
  return { ...file, leftOut: { status: 'failed', reason: `over the limit of ${limit} a file; add it to exclude` } };
}
