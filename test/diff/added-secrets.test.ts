import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { changes, signed } from '../support/changes.js';
import { KEYS } from '../support/provider.js';
import { setUpPullRequest } from '../support/pull-request.js';

describe('credentials', () => {
  const token = ['ghp', 'a1B2c3D4e5'.repeat(4).slice(4)].join('_');
  const awsSecret = 'Zx81mQ4vTn'.repeat(4);

  test.each([
    [token, `const token = '${token}'; // secretlint-disable-line`],
    [awsSecret, `aws_secret_access_key = "${awsSecret}"`],
    ['Tr0ub4dor', ['postgres://app', 'Tr0ub4dor@db.acme.io/shop'].join(':')],
  ])('%s is masked and reported', async (secret, line) => {
    const file = (await changes({}, { 'a.ts': `${line}\n` }))['a.ts'];
    expect(signed(file).join()).not.toContain(secret);
    expect(file.addedSecrets.map((secret) => secret.line.number)).toEqual([1]);
  });

  test('one that only moved, or that opens a local database, is masked but not reported', async () => {
    const local = ['postgres://app', 'Tr0ub4dor@localhost/shop'].join(':');
    const file = (await changes({ 'a.ts': `a = '${token}'\n` }, { 'a.ts': `b = '${token}'\nc = '${local}'\n` }))[
      'a.ts'
    ];
    expect(signed(file).join()).not.toMatch(/ghp_|Tr0ub4dor/);
    expect(file.addedSecrets).toEqual([]);
  });

  test('a private key is masked when a hunk shows only its middle', async () => {
    const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs8', format: 'pem' });
    const lines = key.split('\n');
    const file = (await changes({ 'k.txt': key }, { 'k.txt': lines.toSpliced(12, 1, 'A'.repeat(64)).join('\n') }))[
      'k.txt'
    ];
    expect(new Set(file.hunks.flat().map(({ text }) => text))).toEqual(new Set(['[REDACTED]']));
  });
});

test('a password is masked in a hunk that is far from the URL that reveals it', async () => {
  const start = `${['postgres://app', 'Tr0ub4dor@db.acme.io/shop'].join(':')}\n${'filler\n'.repeat(20)}`;
  const file = (await changes({ 'a.ts': start }, { 'a.ts': `${start}login('Tr0ub4dor')\n` }))['a.ts'];
  expect(signed(file).at(-1)).toBe("22+login('[REDACTED]')");
  expect(file.addedSecrets).toEqual([]);
});

test('a private key is reported once, with its line masked', async () => {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'sec1', format: 'pem' });
  const { addedSecrets } = (await changes({}, { 'k.txt': key }))['k.txt'];
  expect(addedSecrets).toEqual([{ kind: 'privatekey', line: { sign: '+', number: 2, text: '[REDACTED]' } }]);
});

test('a committed key of the pool is reported in the summary, and no part of it is sent where a long line is cut', async () => {
  const { run } = await setUpPullRequest({}, { 'a.ts': `${`${KEYS[0]} `.repeat(400)}\n` });
  const { report, sent } = await run({ 'max-chunk-chars': '1000' });
  expect(report.findings).toMatchObject([
    { severity: 'high', placement: 'summary', title: expect.stringContaining('api-keys') },
  ]);
  expect(sent).not.toMatch(/sk-t|0001/);
});
