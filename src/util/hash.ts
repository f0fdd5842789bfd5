import { createHash } from 'node:crypto';

/** The first `length` characters of a SHA-256 over any JSON value. */
export function digest(value: unknown, length: number, encoding: 'base64url' | 'hex' = 'base64url'): string {
  return createHash('sha256').update(JSON.stringify(value)).digest(encoding).slice(0, length);
}
