// Every credential here is made up, and is put together at run time so that scanners do not flag this file.
import { createHash, generateKeyPairSync } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findCredentials, withoutCredentials } from '../../src/diff/credentials.js';
import { Redactor } from '../../src/util/redactor.js';

const random = (length, seed = 0) =>
  createHash('shake256', { outputLength: 2 * length })
    .update(String(seed))
    .digest('base64')
    .replace(/\W/g, '')
    .slice(0, length);
const url = (password, host = 'db.acme.io', start = 'postgres://app') => [start, `${password}@${host}/shop`].join(':');
const mask = (text, path = 'a.txt', redactor?) => withoutCredentials(path, text.split('\n'), redactor).join('\n');
const reported = (text, path = 'a.txt', redactor?) => [
  ...new Set(findCredentials(path, text, redactor).flatMap(({ kind, harmless }) => (harmless ? [] : kind))),
];

describe('tokens', () => {
  const github = `ghp_${random(36)}`;

  test.each([
    ['github', github],
    ['github', `github_pat_${random(82)}`],
    ['gitlab', `glpat-${random(9)}_${random(10, 1)}`],
    ['aws', `AKIA${random(16).toUpperCase()}`],
    ['slack', ['xoxb', '2048113976', '7730158842', random(24)].join('-')],
    ['slack', ['https://hooks.slack.com/services', 'T024BE7LD', 'B01M2K8QZ', random(24)].join('/')],
    ['openai', `sk-${random(20)}T3BlbkFJ${random(20, 1)}`],
    ['anthropic', `sk-ant-api03-${random(93)}AA`],
    ['npm', `npm_${random(36)}`],
    ['sendgrid', `SG.${random(22)}.${random(43, 1)}`],
  ])('a token of %s is masked and reported', (kind, token) => {
    expect(mask(`token = "${token}";`)).toBe('token = "[REDACTED]";');
    expect(reported(token)).toEqual([kind]);
  });

  test.each(['"a\\n%"', 'next=token%3D%', '密钥%', `${'x'.repeat(3990)}=%`, `${'a '.repeat(9000)}%`])(
    'a token is masked in context %#',
    (context) => expect(mask(context.replace(/%(?!3D)/, github))).not.toContain(github),
  );

  test('a token is masked in UTF-16 that has no byte-order mark', () => {
    expect(mask(Buffer.from(`a = ${github}`, 'utf16le').toString())).toBe('a = [REDACTED]');
  });

  test.each(['+', '/', 'a'])('an AWS secret key that ends in %s is masked wherever it stands', (last) => {
    const key = random(39) + last;
    expect(mask(`"SecretAccessKey":\n  "${key}"\nuse("${key}")`)).not.toContain(random(39));
  });

  test('a registry token is known in .npmrc, unless it is a variable', () => {
    expect(mask(`//r.acme.io/:_authToken="${random(12)}"`, 'web/.npmrc')).toBe('//r.acme.io/:_authToken="[REDACTED]"');
    expect(reported('//r.acme.io/:_authToken="$NPM_TOKEN"', '.npmrc')).toEqual([]);
  });
});

describe('passwords in URLs', () => {
  test.each(['Tr0ub4dor', 'Xy7q@Tr0ub4dor', 'a#b?c:D7', 'k9/Zq+7Lw=', '$ecr3t(9)!', 'p%40ss-W0rd7', 'pässwört7'])(
    '%s is masked whole',
    (password) => {
      expect(mask(url(password))).toBe(url('[REDACTED]'));
      expect(reported(url(password))).toEqual(['database-connection-string']);
    },
  );

  test.each(['https://ci', 'redis://', 'amqps://me@acme.io', 'jdbc:mysql://app', 'https:\\/\\/ci', 'ftp://$USER'])(
    'a password after %s is masked',
    (start) => expect(mask(url('Tr0ub4dor', 'acme.io', start))).toBe(url('[REDACTED]', 'acme.io', start)),
  );

  test('every password on a line is masked', () => {
    const line = (first, second) =>
      `${url(first)},${url(second)};${url(first, 'b.acme.io').slice(0, -5)},${url(second)}`;
    expect(mask(line('Tr0ub4dor', 'c0rrectHorse'))).toBe(line('[REDACTED]', '[REDACTED]'));
  });

  test('a password is masked where the file repeats it, also decoded', () => {
    expect(mask(`a = 'Tr0ub@4dor'\n${url('Tr0ub%404dor')}`)).toBe(`a = '[REDACTED]'\n${url('[REDACTED]')}`);
  });

  test('a password that is also a word of the code is masked only in the URL', () => {
    expect(mask(`import postgres\n${url('postgres', 'db')}`)).toBe(`import postgres\n${url('[REDACTED]', 'db')}`);
  });

  test.each(['localhost:5432', '127.0.0.1', 'db', 'db.example.com', 'shop.test', '[::1]', 'host.docker.internal'])(
    'a password for %s is masked but not reported',
    (host) => {
      expect(mask(url('Tr0ub4dor', host))).not.toContain('Tr0ub4dor');
      expect(reported(url('Tr0ub4dor', host))).toEqual([]);
    },
  );
});

describe('private keys', () => {
  const pem = (type, encoding) =>
    generateKeyPairSync(type, { modulusLength: 1024, namedCurve: 'P-256' }).privateKey.export({
      format: 'pem',
      ...encoding,
    });
  const armour = (label, body) => `-----BEGIN ${label}-----\n${body}\n-----END ${label}-----\n`;
  const encrypted = { cipher: 'aes-128-cbc', passphrase: 'x' };
  const keys = {
    RSA: pem('rsa', { type: 'pkcs1' }),
    'P-256': pem('ec', { type: 'sec1' }),
    Ed25519: pem('ed25519', { type: 'pkcs8' }),
    'encrypted PKCS#1': pem('rsa', { type: 'pkcs1', ...encrypted }),
    'encrypted PKCS#8': pem('ec', { type: 'pkcs8', ...encrypted }),
    OpenSSH: armour(
      'OPENSSH PRIVATE KEY',
      `b3BlbnNzaC1rZXktdjE${'A'.repeat(12)}${random(39)}\n${random(70, 1)}\n${random(18, 2)}`,
    ),
    PGP: armour('PGP PRIVATE KEY BLOCK', `Version: 2\n\n${random(64)}\n${random(64, 1)}\n${random(14, 2)}==`),
    PuTTY: `Private-Lines: 2\n${random(64)}\n${random(16, 1)}\nPrivate-MAC: 0\n`,
  };
  const forms = {
    'as a file': (key) => key,
    'indented, with CRLF': (key) => key.replaceAll('\n', '\r\n    '),
    'in comments': (key) => key.replace(/^/gm, '# '),
    'in JSON': (key) => JSON.stringify({ key }),
    'in JSON with escaped slashes': (key) => JSON.stringify(key).replaceAll('/', '\\/'),
    'on one line': (key) => key.replaceAll('\n', ' '),
    'in string literals': (key) => key.replace(/.+/g, 'text.append("$&\\n");'),
    'without its end': (key) => key.replace(/-----END.*/, ''),
  };

  describe.each(Object.entries(keys))('%s', (_, key) => {
    test.each(Object.entries(forms))('is masked and reported %s', (_name, form) => {
      const masked = mask(form(key)).replaceAll('\\/', '/');
      expect(key.match(/^[\w+/=]{8,}$/gm).filter((line) => masked.includes(line))).toEqual([]);
      expect(reported(form(key))).toEqual(['privatekey']);
    });
  });

  test('one that is encoded in base64 again is masked', () => {
    expect(mask(`tls.key: ${Buffer.from(keys['P-256']).toString('base64')}`)).toBe('tls.key: [REDACTED]');
  });

  test('code between the markers stays visible', () => {
    expect(mask(keys.RSA.replace('\n', '\nrun(payload);\n'))).toContain('run(payload);');
  });

  test('a certificate after a key stays visible', () => {
    expect(mask(keys.RSA + armour('CERTIFICATE', random(64)))).toContain(random(64));
  });
});

test.each([
  ...['<password>', '$DB_PASSWORD', '$password', '{password}', '#{pass}', '{{ .Values.pw }}', '%s', '%PW%'].map(
    (word) => url(word),
  ),
  ...['[YOUR-PASSWORD]', 'your_password', 'changeme', 'PASSWORD', '****', 'xxxxxx', '"+pass+"'].map((word) =>
    url(word),
  ),
  'http://localhost:8080/@vite/client',
  'https://acme.io:8443?user=me@acme.io',
  'docker://alpine:3.20@sha256:0a1b',
  '[https://acme.io](mailto:me@acme.io)',
  'xoxb-your-bot-token',
  'xoxb-not-a-real-token',
  `ghp_${'x'.repeat(36)}`,
  `AKIA${'X'.repeat(16)}`,
  `aws_secret_access_key = ${'0'.repeat(40)}`,
  'aws_account_id=123456789012',
  ['-----BEGIN', 'PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----'].join(' '),
  ['strip("-----BEGIN', 'PRIVATE KEY-----");\nconvertTheEncodedPrivateKeyToBytes();'].join(' '),
])('%j is neither masked nor reported', (text) => {
  expect(mask(text)).toBe(text);
  expect(reported(text)).toEqual([]);
});

describe("the run's own secrets", () => {
  const redactor = new Redactor();
  redactor.addApiKey(random(24));
  redactor.addApiKey('sk-no-key-required');
  redactor.add('eu-production-1-gateway');

  test('a key of the pool is masked and reported', () => {
    expect(mask(`connect("${random(24)}")`, 'a.ts', redactor)).toBe('connect("[REDACTED]")');
    expect(reported(random(24), 'a.ts', redactor)).toEqual([expect.stringContaining('api-keys')]);
  });

  test.each(['sk-no-key-required', 'eu-production-1-gateway'])('%s is masked but not reported', (secret) => {
    expect(mask(secret, 'a.ts', redactor)).toBe('[REDACTED]');
    expect(reported(secret, 'a.ts', redactor)).toEqual([]);
  });
});

test('any text keeps its number of lines, and a line changes only to hold the mask', () => {
  const parts = [...':@/\\"% \n\0', '://', 'a', 'Tr0ub4dor', 'BEGIN PRIVATE KEY', '--- END ', 'xoxb-', random(40)];
  const property = fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 40, size: 'max' }), (chosen) => {
    const lines = chosen.join('').split('\n');
    const masked = withoutCredentials('a', lines);
    expect(masked).toHaveLength(lines.length);
    expect(masked.filter((line, index) => line !== lines[index] && !line.includes('[REDACTED]'))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
