export const REDACTED = '[REDACTED]';

// Short values are nearly always placeholders such as "ollama". Masking them in a log is harmless, but removing them
// from code would corrupt it.
const MIN_MASKED_LENGTH = 4;
const MIN_REDACTED_LENGTH = 8;

// These fields identify things, and a header's value such as "production" may occur in them by chance.
const IDENTIFIER_FIELDS = new Set([
  'path',
  'id',
  'state',
  'status',
  'placement',
  'result',
  'name',
  'repository',
  'run',
  'url',
]);

/** Removes the run's secrets from text before it goes to a log, comment, file or prompt. */
export class Redactor {
  readonly #secrets = new Set<string>();
  readonly #apiKeys = new Set<string>();

  /** `onSecret` is called with each new secret, so that the Actions runner can mask it too. */
  constructor(private readonly onSecret: (secret: string) => void = () => {}) {}

  add(secret: string): void {
    if (secret.length >= MIN_MASKED_LENGTH && !this.#secrets.has(secret)) this.onSecret(secret);
    if (secret.length >= MIN_REDACTED_LENGTH) this.#secrets.add(secret);
  }

  /** Like `add`, for a secret that is reported as a finding when a change commits it. */
  addApiKey(key: string): void {
    this.add(key);
    this.#apiKeys.add(key);
  }

  secretsIn(text: string): { secret: string; isApiKey: boolean }[] {
    const present = [...this.#secrets].filter((secret) => text.includes(secret));
    return present.map((secret) => ({ secret, isApiKey: this.#apiKeys.has(secret) }));
  }

  redact(text: string): string {
    const present = this.secretsIn(text).map(({ secret }) => secret);
    // Longest first, since one secret may contain another.
    present.sort((a, b) => b.length - a.length);
    return present.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  }

  /** A copy of a JSON value with its text redacted. */
  redactAll<T>(value: T): T {
    const redactText = (field: string, item: unknown): unknown =>
      typeof item === 'string' && !IDENTIFIER_FIELDS.has(field) ? this.redact(item) : item;
    return JSON.parse(JSON.stringify(value, redactText));
  }
}
