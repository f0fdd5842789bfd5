// Finds credentials with secretlint's rules. They are called directly because its engine keeps a profile of every
// call forever, and obeys "secretlint-disable" comments that a pull request could add.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import { REDACTED } from '../util/redactor.js';

export interface Credential {
  /** The rule's name, such as "github". */
  kind: string;
  /** The credential's text: one entry for each line that it spans. */
  pieces: string[];
  /** A password for a local or example host is hidden, but not worth a comment. */
  harmless: boolean;
}

// Every rule needs one of these on the line, and most lines have none.
const SUSPECT = /(?<![\w+/=-])[\w+/=-]{24}|\bA[A-Z\d]{19}|:\/\/|_authToken|xox.-|xapp-|SG\./;
const PASSWORD_IN_URL = /^(.*?:\/\/[^:]*:)([^@]+)@/;
const LOCAL_HOST = /@(localhost|127\.0\.0\.1|[\w-]+|([\w.-]+\.)?(example(\.\w+)?|test|invalid|local))(?![\w.-])/i;

/** `lines` must be a whole file for a private key to be found from its middle. */
export function findCredentials(path: string, lines: readonly string[]): Credential[] {
  const hasKeyBlock = lines.some((line) => line.includes('PRIVATE KEY'));
  const content = (hasKeyBlock ? lines : lines.filter((line) => SUSPECT.test(line))).join('\n');
  if (!content) return [];
  const found: Credential[] = [];
  for (const rule of rules) {
    const kind = rule.meta.id.replace('@secretlint/secretlint-rule-', '');
    if (kind === 'filter-comments') continue;
    const context = {
      createTranslator: () => (_id: string, values: Record<string, string>) => Object.values(values)[0],
      // Some rules report a wrong range, but all pass the credential to their message.
      report: ({ message }: { message: string }) => found.push(describe(kind, message)),
    };
    // With no extension given, no rule reads the disk.
    const source = { content, filePath: path, ext: '' } as SecretLintSourceCode;
    const options = { enableIDScanRule: true };
    rule.create(context as unknown as SecretLintRuleContext, options).file?.(source);
  }
  // With key ids switched on, the AWS rule also takes account numbers, which are no secret.
  return found.filter(({ kind, pieces }) => pieces.length && !(kind === 'aws' && /account/i.test(pieces.join())));
}

function describe(kind: string, text: string): Credential {
  const pieces = text.split('\n').map((piece) => piece.trim());
  const body = pieces.filter((piece) => piece.length >= 4 && !/^-----[A-Z ]+-----$/.test(piece));
  return { kind, pieces: body, harmless: PASSWORD_IN_URL.test(text) && LOCAL_HOST.test(text) };
}

/** Returns a function that hides the credentials in a line. A URL keeps all but its password. */
export function masker(credentials: readonly Credential[]): (line: string) => string {
  const pieces = [...new Set(credentials.flatMap((credential) => credential.pieces))].sort(
    (a, b) => b.length - a.length,
  );
  const hidden = (piece: string): string =>
    PASSWORD_IN_URL.test(piece) ? piece.replace(PASSWORD_IN_URL, `$1${REDACTED}@`) : REDACTED;
  return (line) => pieces.reduce((rest, piece) => rest.replaceAll(piece, hidden), line);
}

export function withoutCredentials(path: string, lines: string[]): string[] {
  const credentials = findCredentials(path, lines);
  return credentials.length ? lines.map(masker(credentials)) : lines;
}
