import { unescape as unescapeUrl } from 'node:querystring';
import type { Credential } from './credential.js';
import { hasPlaceholderMark, isTemplate, looksRandom, withoutCommonWords } from './placeholders.js';

// The password runs to the last "@" before the path. People often leave "@", "#" and even "/" in it unencoded.
const USER_INFO =
  /:(?:\\?\/){2}(?<user>[^\s:/"'`[\]?#,|]{0,256}):(?<password>[^\s/"'`]{1,512}|(?:(?!:\/\/)[^\s@"'`]){1,128})@(?<host>[\w.$%{<[-]{1,256})/g;
const DATABASE_SCHEME = /^(mongodb|mysql|postgres)/i;
// A slash in one of these is far more likely to start the path, as in http://host:port/@name.
const WEB_SCHEME = /^(https?|wss?|file|docker|oci|git|ssh)$|\+(https?|ssh)$/i;
const LOCAL_HOST =
  /^(127\.[\d.]+|0\.0\.0\.0|\[.*|[\w-]+|(.*\.)?(example(\.\w+)*|test|invalid|local|localhost|docker\.internal|(your|my|some)?-?(host|hostname|domain|server|proxy)\.\w+))$/i;

export function findUrlPasswords(text: string): Credential[] {
  return [...text.matchAll(USER_INFO)].flatMap(({ index, groups = {} }): Credential[] => {
    const { user = '', password = '', host = '' } = groups;
    const scheme = /[a-z][a-z\d+]*$/i.exec(text.slice(Math.max(0, index - 24), index))?.[0] ?? '';
    const kind = DATABASE_SCHEME.test(scheme) ? 'database-connection-string' : 'basicauth';
    // GitHub takes a token in the place of the user name.
    if (password === 'x-oauth-basic') return looksRandom(user) ? [{ kind, pieces: [user], harmless: false }] : [];
    if (!isPassword(scheme, user, password, host)) return [];

    const isLocal = LOCAL_HOST.test(host.replace(/\.$/, ''));
    const isWeak = password.length < 4 || /^\d{0,5}$/.test(withoutCommonWords(password));
    const harmless = isLocal || isWeak || hasPlaceholderMark(password) || hasPlaceholderMark(host);
    // A password such as "postgres" is also a word of the code around it, and is masked only in the URL.
    const isWord = `${scheme} ${user} ${host}`.includes(password) || (harmless && /^[a-z_.-]+$/i.test(password));
    const pieces = isWeak || isWord || password.length < 6 ? [`:${password}@`] : spellings(password);
    return [{ kind, pieces, harmless }];
  });
}

function isPassword(scheme: string, user: string, password: string, host: string): boolean {
  if (!scheme || isTemplate(password) || !withoutCommonWords(password)) return false;
  if (user.endsWith('mailto') || host === 'sha256') return false;
  if (!WEB_SCHEME.test(scheme)) return !/^\d*\//.test(password);
  const isPort = /^\d{1,5}[?#,;|&<>)\\]/.test(password);
  return !isPort && !password.includes('/');
}

/** Outside a URL, a password appears without its percent-encoding. */
function spellings(password: string): string[] {
  const decoded = unescapeUrl(password);
  return decoded === password ? [password] : [password, decoded];
}
