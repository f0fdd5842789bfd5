const UTF16_BY_MARK: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** The encoding that a byte-order mark names, or UTF-8. */
export function encodingOf(bytes: Buffer): string {
  return UTF16_BY_MARK[bytes.toString('hex', 0, 2)] ?? 'utf-8';
}

/** A file's text without its byte-order mark. Bytes that are not valid in its encoding become U+FFFD. */
export function decodeText(bytes: Buffer): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}
