import binaryExtensions from 'binary-extensions';
import { decodeText } from '../util/encoding.js';
import { extensionOf, isSource } from './paths.js';

const BINARY_EXTENSIONS = new Set([...binaryExtensions, 'wasm', 'node', 'avif', 'sqlite', 'db', 'parquet']);
const SAMPLE_BYTES = 8000;
// A file this large with a binary extension is assumed to be binary, and is not read.
const ASSUMED_BINARY_BYTES = 256 * 1024;
// The whole file must have this form, so that a pointer's first lines cannot hide code.
const LFS_POINTER =
  /^version https:\/\/(git-lfs|hawser)\.github\.com\/spec\/v1\r?\n(ext-\d-\w+ sha256:[\da-f]{64}\r?\n)*oid sha256:[\da-f]{64}\r?\nsize \d+\s*$/;
const MAX_LFS_POINTER_BYTES = 1024;

export function hasBinaryExtension(path: string): boolean {
  return BINARY_EXTENSIONS.has(extensionOf(path)) && !isSource(path);
}

export function isLargeBinary(path: string, bytes: number): boolean {
  return bytes > ASSUMED_BINARY_BYTES && hasBinaryExtension(path);
}

/** A source file is never binary. Nor is a script with a NUL in it, because a shell would still run it. */
export function isBinary(path: string, content: Buffer): boolean {
  if (isSource(path)) return false;
  const sample = content.subarray(0, SAMPLE_BYTES);
  const hasBinaryExtension = BINARY_EXTENSIONS.has(extensionOf(path));
  // An MP3 file can start with the same two bytes as UTF-16.
  const text = hasBinaryExtension ? sample.toString() : decodeText(sample);
  if (text.startsWith('#!')) return false;
  const nonTextShare = (text.match(/[^\P{Cc}\s]|\ufffd/gu)?.length ?? 0) / Math.max(1, text.length);
  if (hasBinaryExtension) return text.includes('\0') || nonTextShare > 0.1 || text.startsWith('%PDF');
  return text.includes('\0') && nonTextShare > 0.1;
}

export function isLfsPointer(content: Buffer): boolean {
  return content.length <= MAX_LFS_POINTER_BYTES && LFS_POINTER.test(content.toString());
}
