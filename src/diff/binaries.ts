import binaryExtensions from 'binary-extensions';
import type { ChangeRecord } from '../git/raw-diff.js';
import type { Repository } from '../git/repository.js';
import { extensionOf, isSource } from './paths.js';

const BINARY_EXTENSIONS = new Set([...binaryExtensions, 'wasm', 'node', 'avif', 'sqlite', 'db', 'parquet']);
const SAMPLE_BYTES = 8000;
// A file this large with a binary extension is assumed to be binary, and is not read.
const ASSUMED_BINARY_BYTES = 256 * 1024;
const BATCH_BYTES = 32 * 1024 * 1024;

export function isLargeBinary(path: string, bytes: number): boolean {
  return bytes > ASSUMED_BINARY_BYTES && !isSource(path) && BINARY_EXTENSIONS.has(extensionOf(path));
}

/** One NUL in a script does not make it a binary; a shell would still run it. */
function looksBinary(path: string, content: Buffer): boolean {
  const sample = content.subarray(0, SAMPLE_BYTES);
  if (sample.toString('latin1', 0, 2) === '#!') return false;
  const text = sample.toString();
  const nonTextShare = (text.match(/[^\P{Cc}\s]|\ufffd/gu)?.length ?? 0) / Math.max(1, text.length);
  if (BINARY_EXTENSIONS.has(extensionOf(path)))
    return sample.includes(0) || nonTextShare > 0.1 || text.startsWith('%PDF');
  return sample.includes(0) && nonTextShare > 0.1;
}

/** The records whose new content is binary. A source file never is. */
export async function findBinaries(
  repository: Repository,
  records: readonly ChangeRecord[],
  sizes: Map<string, number>,
): Promise<Set<ChangeRecord>> {
  const binaries = new Set<ChangeRecord>();
  const candidates = records.flatMap((record) =>
    record.after && !isSource(record.path) ? [{ record, id: record.after.id }] : [],
  );
  while (candidates.length) {
    let bytes = 0;
    const end = candidates.findIndex(({ id }) => {
      bytes += sizes.get(id) ?? 0;
      return bytes > BATCH_BYTES;
    });
    const batch = candidates.splice(0, end + 1 || candidates.length);
    const contents = await repository.blobs(batch.map(({ id }) => id));
    for (const { record, id } of batch) {
      if (looksBinary(record.path, contents.get(id) ?? Buffer.alloc(0))) binaries.add(record);
    }
  }
  return binaries;
}
