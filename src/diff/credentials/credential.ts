export interface Credential {
  /** Such as "github". It is part of a finding's title, and so of its identity. */
  readonly kind: string;
  /** The strings to mask: one, or one for each line of a private key. `:text@` masks only a URL's password. */
  readonly pieces: readonly string[];
  /** Masked, but not worth a finding, such as the password of a local database. */
  readonly harmless: boolean;
}
