import { cached } from '../util/collections.js';
import { REDACTED, type Redactor } from '../util/redactor.js';
import { StringSet } from '../util/string-set.js';
import { visible } from '../util/text.js';
import type { Credential } from './credentials/credential.js';
import { hasPlaceholderMark } from './credentials/placeholders.js';
import { findPrivateKeys } from './credentials/private-keys.js';
import { findTokens } from './credentials/tokens.js';
import { findUrlPasswords } from './credentials/url-passwords.js';

/** The kind of a credential that is one of the run's own keys. */
export const OWN_KEY = "one of this review's api-keys";

const VISIBLE_NUL = visible('\0');
// Shorter keys, and those without a digit, are stand-ins for servers that need none, such as "sk-no-key-required".
const MIN_REAL_KEY_CHARS = 16;

// UTF-16 without a byte-order mark is read as UTF-8, which leaves a NUL between the letters of a credential.
const withoutNuls = (text: string): string => text.replaceAll('\0', '').replaceAll(VISIBLE_NUL, '');

/** The credentials in a whole file, and the run's own secrets if `redactor` is given. */
export function findCredentials(path: string, content: string, redactor?: Redactor): Credential[] {
  const text = withoutNuls(content);
  const own = (redactor?.secretsIn(text) ?? []).map(({ secret, isApiKey }) => {
    const looksReal = secret.length >= MIN_REAL_KEY_CHARS && /[\dA-Z]/.test(secret) && !hasPlaceholderMark(secret);
    return { kind: OWN_KEY, pieces: [secret], harmless: !isApiKey || !looksReal };
  });
  return [...findPrivateKeys(text), ...findUrlPasswords(text), ...findTokens(path, text), ...own];
}

/** Finds the credentials in files. A file is often read again, and is scanned only once. */
export class CredentialScanner {
  readonly #found = new Map<string, readonly Credential[]>();

  constructor(private readonly redactor?: Redactor) {}

  /** `text` is the whole of the blob `id`. */
  scan(path: string, id: string, text: string): readonly Credential[] {
    return cached(this.#found, `${id} ${path}`, () => findCredentials(path, text, this.redactor));
  }
}

/** Masks every occurrence of some credentials. */
export class CredentialMask {
  readonly #pieces: StringSet;

  constructor(credentials: readonly Credential[]) {
    this.#pieces = new StringSet(credentials.flatMap((credential) => credential.pieces));
  }

  piecesIn(line: string): string[] {
    return Array.from(this.#pieces.findIn(withoutNuls(line)), ({ match }) => match);
  }

  apply(line: string): string {
    const text = withoutNuls(line);
    let masked = '';
    let end = 0;
    for (const { index, match } of this.#pieces.findIn(text)) {
      masked += text.slice(end, index) + (/^:.*@$/.test(match) ? `:${REDACTED}@` : REDACTED);
      end = index + match.length;
    }
    return end ? masked + text.slice(end) : line;
  }
}

/** `lines` must be a whole text, so that a private key is recognised by its header. */
export function withoutCredentials(path: string, lines: string[], redactor?: Redactor): string[] {
  return maskLines(lines, findCredentials(path, lines.join('\n'), redactor));
}

export function maskLines(lines: string[], credentials: readonly Credential[]): string[] {
  if (!credentials.length) return lines;
  const mask = new CredentialMask(credentials);
  return lines.map((line) => mask.apply(line));
}
