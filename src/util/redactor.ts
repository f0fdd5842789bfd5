export const REDACTED = '[REDACTED]';

// Short values are nearly always placeholders such as "ollama". A log can do without them, but code cannot.
const SHORTEST = { masked: 4, redacted: 8 };

/** The one step that all text passes on its way to a log, comment, file or prompt. */
export class Redactor {
  readonly #secrets = new Set<string>();

  /** `onSecret` hears of each new secret, so that a runner can mask it too. */
  constructor(private readonly onSecret: (secret: string) => void = () => {}) {}

  add(secret: string): void {
    if (secret.length >= SHORTEST.masked && !this.#secrets.has(secret)) this.onSecret(secret);
    if (secret.length >= SHORTEST.redacted) this.#secrets.add(secret);
  }

  redact(text: string): string {
    const present = [...this.#secrets].filter((secret) => text.includes(secret));
    // Longest first, since one secret may hold another.
    present.sort((a, b) => b.length - a.length);
    return present.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  }

  /** A copy of a JSON value with every string redacted. */
  redactAll<T>(value: T): T {
    return JSON.parse(JSON.stringify(value, (_, item) => (typeof item === 'string' ? this.redact(item) : item)));
  }
}
