// Finds API tokens with secretlint's rules. They are called directly because its engine keeps a profile of every
// call forever, and obeys "secretlint-disable" comments that a pull request could add.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import type { Credential } from './credential.js';
import { hasPlaceholderMark, isTemplate, looksRandom } from './placeholders.js';

// secretlint misses many URL passwords and private keys, so those are found by their own modules.
const UNUSED_RULES = ['filter-comments', 'basicauth', 'database-connection-string', 'privatekey', 'gcp'];

// Every token is a long word, and the rules are too slow to run on all the rest.
// A longer word is read in overlapping parts, because a regular expression can overflow its stack on megabytes.
const LONG_WORD = /[\w+/=.:-]{20,4000}/y;
const MIN_TOKEN_CHARS = 20;
const IS_WORD_CHAR = Array.from({ length: 128 }, (_, code) => /[\w+/=.:-]/.test(String.fromCharCode(code)));
const MAX_TOKEN_CHARS = 2000;
const COULD_BE_TOKEN = /(?:^|[=.:])[\w+/-]{20}|xox.-|xapp-|SG\./;
// secretlint's own pattern misses a key that ends in "+" or "/".
const AWS_SECRET = /secret_?access_?key["']?\s{0,200}(?::=?|=>?)\s{0,200}["']?([A-Za-z\d/+]{40})(?![\w/+])/gi;
const NPMRC_TOKEN = /_(?:authToken|auth|password)[ \t]*=[ \t]*["']?([^\s"']{1,2000})/g;

export function findTokens(path: string, text: string): Credential[] {
  const matches = (kind: string, pattern: RegExp): Credential[] =>
    [...text.matchAll(pattern)].flatMap(([, token = '']) => describe(kind, token));
  return [
    ...runSecretlint(longWords(text)),
    ...matches('aws', AWS_SECRET),
    ...(path.endsWith('.npmrc') ? matches('npm', NPMRC_TOKEN) : []),
  ];
}

function longWords(text: string): string {
  const words = new Set<string>();
  for (let from = 0, index = nextLongWord(text, 0); index >= 0; index = nextLongWord(text, from)) {
    LONG_WORD.lastIndex = index;
    const [word] = LONG_WORD.exec(text) as RegExpExecArray;
    from = index + (word.length === 2 * MAX_TOKEN_CHARS ? MAX_TOKEN_CHARS : word.length);
    if (!words.has(word) && !COULD_BE_TOKEN.test(word)) continue;
    words.add(word);
    // The word may start with the rest of an escape, as in "\nghp_…" or "%3Dghp_…".
    if (text[index - 1] === '\\') words.add(word.slice(1));
    if (text[index - 1] === '%') words.add(word.slice(2));
  }
  return [...words].join('\n');
}

/** Looks at each window from its end, which passes over most of ordinary code unread. Returns -1 if there is none. */
function nextLongWord(text: string, from: number): number {
  for (let start = from; start + MIN_TOKEN_CHARS <= text.length; ) {
    let at = start + MIN_TOKEN_CHARS - 1;
    while (at >= start && IS_WORD_CHAR[text.charCodeAt(at)]) at--;
    if (at < start) return start;
    start = at + 1;
  }
  return -1;
}

function runSecretlint(content: string): Credential[] {
  const found: Credential[] = [];
  for (const rule of content ? rules : []) {
    const kind = rule.meta.id.replace('@secretlint/secretlint-rule-', '');
    if (UNUSED_RULES.includes(kind)) continue;
    const context = {
      createTranslator: () => (_id: string, values: Record<string, string>) => Object.values(values)[0],
      // Some rules report a wrong range, but all pass the token to their message.
      report: ({ message }: { message: string }) => found.push(...describe(kind, message)),
    };
    const source = { content, filePath: '', ext: '' } as SecretLintSourceCode;
    rule.create(context as unknown as SecretLintRuleContext, { enableIDScanRule: true }).file?.(source);
  }
  return found;
}

function describe(kind: string, token: string): Credential[] {
  // With key ids switched on, the AWS rule also reports account numbers, which are not secret.
  if (kind === 'aws' && /^(aws)?_?account/i.test(token)) return [];
  if (isTemplate(token) || !looksRandom(token)) return [];
  return [{ kind, pieces: [token], harmless: hasPlaceholderMark(token) }];
}
