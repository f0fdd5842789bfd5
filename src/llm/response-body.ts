import { pipeline, Readable, type Transform } from 'node:stream';
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { header } from './rate-limit-headers.js';

// A stream that breaks off is judged by its events, like an uncompressed one.
const unzip = (): Transform => createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
const DECOMPRESSORS = new Map([
  ['gzip', unzip],
  ['x-gzip', unzip],
  ['deflate', unzip],
  ['br', () => createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })],
]);
const PLAIN_TEXT = /^[\t\n\r -~]+$/;

/** The body as text, piece by piece. Some relays compress although they were asked not to. */
export async function* textOf(response: Dispatcher.ResponseData): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const part of await bytesOf(response)) yield decoder.decode(part, { stream: true });
}

async function bytesOf({ headers, body }: Dispatcher.ResponseData): Promise<AsyncIterable<Buffer>> {
  const decompressor = DECOMPRESSORS.get(header(headers, 'content-encoding')?.toLowerCase() ?? '');
  if (!decompressor) return body;
  const parts = body[Symbol.asyncIterator]();
  const first = await parts.next();
  async function* all(): AsyncGenerator<Buffer> {
    if (!first.done) yield first.value;
    yield* parts;
  }
  // Other relays unpack the body and leave the header on it.
  if (first.done || PLAIN_TEXT.test(first.value.toString('latin1', 0, 8))) return all();
  // An error also reaches the reader of the returned stream.
  return pipeline(Readable.from(all()), decompressor(), () => {});
}
