import { generateKeyPairSync } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { listChanges, readContents } from '../../src/diff/changes.js';
import { createFilter } from '../../src/diff/filter.js';
import { openLocalRange } from '../../src/git/local.js';
import { parseRawDiff } from '../../src/git/raw-diff.js';
import { UserError } from '../../src/util/errors.js';
import { defectLine, functionSource } from '../support/code.js';
import { closeAfterTest, setUpPullRequest } from '../support/pull-request.js';
import { git, Repo } from '../support/repo.js';

const NO_RULES = { exclude: [], include: [] };

async function changesIn(repo) {
  const range = await openLocalRange(repo.folder, { head: 'feature' }, repo.scratch());
  const { files } = await listChanges(range, NO_RULES);
  await readContents(range.repository, files);
  return Object.fromEntries(files.map((file) => [file.path, file]));
}
const changes = (base, head) => changesIn(closeAfterTest(new Repo(base, head)));
const signed = (file) => file.hunks.flat().map(({ number, sign, text }) => `${number}${sign}${text}`);

describe('the diff', () => {
  test('takes every path that git allows', async () => {
    const paths = [
      '订单 合计.ts',
      'say "hi".ts',
      'tab\there.ts',
      'line\nbreak.ts',
      'a b/c.ts',
      '-rf.ts',
      ':(glob)*.ts',
      'ends ',
      'back\\slash.ts',
    ];
    const files = await changes({}, Object.fromEntries(paths.map((path, index) => [path, `line ${index}\n`])));
    expect(paths.map((path) => signed(files[path]))).toEqual(paths.map((_, index) => [`1+line ${index}`]));
  });

  test('keeps apart two paths that are no UTF-8', async () => {
    const repo = closeAfterTest(new Repo({}, {}));
    for (const byte of [0xe8, 0xe9])
      writeFileSync(Buffer.concat([Buffer.from(`${repo.folder}/caf`), Buffer.of(byte)]), `${byte}\n`);
    repo.commit('feature', {});
    expect(Object.keys(await changesIn(repo))).toEqual(['caf\\350', 'caf\\351']);
  });

  test('reads CRLF, a missing final newline, and lines that look like a patch', async () => {
    const files = await changes(
      { 'a.sql': '-- a/x\nkeep\n', 'b.ts': 'one\r\ntwo' },
      { 'a.sql': '++ b/y\nkeep\ndiff --git a/0 b/0\n@@ -1 +1 @@\n', 'b.ts': 'one\r\nthree' },
    );
    expect(signed(files['a.sql'])).toEqual(['1--- a/x', '1+++ b/y', '2 keep', '3+diff --git a/0 b/0', '4+@@ -1 +1 @@']);
    expect(signed(files['b.ts'])).toEqual(['1 one', '2-two', '2+three']);
  });

  test('names the reason for each file that has nothing to read', async () => {
    const repo = closeAfterTest(
      new Repo({ 'gone.ts': functionSource('gone'), 'old.ts': functionSource('moved', 30), 'run.sh': 'true\n' }),
    );
    repo.commit('feature', {
      'gone.ts': null,
      'old.ts': null,
      'new.ts': functionSource('moved', 30),
      'empty.ts': '',
      'logo.png': Buffer.from([137, 80, 0, 1]),
      tool: Buffer.alloc(900),
    });
    repo.git('update-index', '--chmod=+x', 'run.sh');
    repo.git('update-index', '--add', '--cacheinfo', `160000,${'a'.repeat(40)},module`);
    repo.git('commit', '-qm', 'More');
    const reasons = Object.values(await changesIn(repo)).map(({ path, leftOut }) => `${path}: ${leftOut?.reason}`);
    expect(reasons).toEqual([
      'empty.ts: empty',
      'gone.ts: deleted',
      'logo.png: binary',
      'module: submodule',
      'new.ts: renamed without changes',
      'run.sh: only its mode changed',
      'tool: binary',
    ]);
  });

  test('shows a link as its target, and never follows it', async () => {
    const files = await changes({ 'a.ts': 'code\n' }, { 'a.ts': { link: '/etc/hostname' } });
    expect(signed(files['a.ts'])).toEqual(['1+/etc/hostname']);
  });

  test('cannot be hidden by attributes or content that the change brings', async () => {
    const hidden = {
      'nul.ts': '\0\0\0\nrun();\n',
      deploy: '#!/bin/sh\n\0\nrun\n',
      'long.js': `${'x'.repeat(50_000)}\n`,
      'gen.go': '// Code generated. DO NOT EDIT.\n',
      'script.png': 'run();\n',
      'src/lib.js': functionSource('smuggled'),
    };
    const files = await changes(
      { 'vendor/lib.js': functionSource('smuggled') },
      { ...hidden, 'vendor/lib.js': null, '.gitattributes': '* -diff linguist-generated\n' },
    );
    expect(Object.keys(hidden).filter((path) => files[path].leftOut)).toEqual([]);
  });

  test("obeys the base branch's attributes, nested ones too", async () => {
    const base = {
      '.gitattributes': 'api/** linguist-generated\n',
      'api/.gitattributes': 'own.ts -linguist-generated\n',
    };
    const files = await changes(base, { 'api/client.ts': 'a\n', 'api/own.ts': 'b\n' });
    expect([files['api/client.ts'].leftOut?.reason, files['api/own.ts'].leftOut]).toEqual([
      expect.stringContaining('linguist-generated'),
      undefined,
    ]);
  });

  test("obeys them in the action's own repository too", async () => {
    const { run } = await setUpPullRequest(
      { '.gitattributes': 'api/** linguist-generated\n' },
      { 'api/client.ts': 'a\n' },
    );
    expect((await run()).report.files[0].reason).toContain('linguist-generated');
  });

  test('fails a source file that is past the size limit, and skips a binary one', async () => {
    const files = await changes(
      {},
      { 'huge.ts': Buffer.alloc(17 * 2 ** 20, 'a\n'), 'huge.mp4': Buffer.alloc(17 * 2 ** 20) },
    );
    expect([files['huge.ts'].leftOut?.status, files['huge.mp4'].leftOut?.status]).toEqual(['failed', 'skipped']);
  });

  test('is an error when history is missing', async () => {
    const repo = closeAfterTest(new Repo({ a: '1' }, { b: '2' }));
    const folder = repo.checkout('shallow');
    git(folder, 'fetch', '-q', '--depth=1', 'origin', 'main:main');
    await expect(openLocalRange(folder, {}, repo.scratch())).rejects.toThrow(/--unshallow/);
  });

  test('records survive any path, and any damage gives a clear error', () => {
    const path = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => !/[\0\ufffd]/.test(text));
    const record = (paths) => `:100644 100644 aa bb ${paths.length > 1 ? 'R90' : 'M'}\0${paths.join('\0')}\0`;
    fc.assert(
      fc.property(fc.array(fc.array(path, { minLength: 1, maxLength: 2 })), fc.nat(), (all, cutAt) => {
        const bytes = Buffer.from(all.map(record).join(''));
        expect(parseRawDiff(bytes).map((parsed) => [parsed.previousPath ?? [], parsed.path].flat())).toEqual(all);
        try {
          parseRawDiff(bytes.subarray(cutAt % (bytes.length + 1)));
        } catch (error) {
          expect(error).toBeInstanceOf(UserError);
        }
      }),
    );
  });
});

describe('the filter', () => {
  const filter = createFilter({ exclude: ['secret/**'], include: ['vendor/ours/**', 'secret/a.ts'] }, new Set());

  test.each([
    'web/pnpm-lock.yaml',
    'Cargo.lock',
    'go.sum',
    'packages/ui/dist/a.js',
    'build/index.js',
    'target/debug/a.d',
    'a.min.css',
    'a.js.map',
    'vendor/a.go',
    'src/node_modules/a.js',
    'secret/a.ts',
  ])('skips %s', (path) => {
    expect(filter(path)).toBeTruthy();
  });

  test.each([
    'src/build/plan.ts',
    'build/release.sh',
    'src/dist/normal.py',
    'app/vendor/invoice.rb',
    'src/lock.ts',
    'maps/world.map',
    'test/a.test.ts',
    'vendor/ours/a.go',
  ])('keeps %s', (path) => {
    expect(filter(path)).toBeUndefined();
  });
});

describe('credentials', () => {
  const token = ['ghp', 'a1B2c3D4e5'.repeat(4).slice(4)].join('_');
  const awsSecret = 'Zx81mQ4vTn'.repeat(4);

  test.each([
    [token, `const token = '${token}'; // secretlint-disable-line`],
    [awsSecret, `aws_secret_access_key = "${awsSecret}"`],
    ['Tr0ub4dor', ['postgres://app', 'Tr0ub4dor@db.acme.io/shop'].join(':')],
  ])('%s is hidden and reported', async (secret, line) => {
    const file = (await changes({}, { 'a.ts': `${line}\n` }))['a.ts'];
    expect(signed(file).join()).not.toContain(secret);
    expect(file.addedSecrets.map((leak) => leak.line.number)).toEqual([1]);
  });

  test('one that only moved, or that opens a local database, is hidden but not reported', async () => {
    const local = ['postgres://app', 'Tr0ub4dor@localhost/shop'].join(':');
    const file = (await changes({ 'a.ts': `a = '${token}'\n` }, { 'a.ts': `b = '${token}'\nc = '${local}'\n` }))[
      'a.ts'
    ];
    expect(signed(file).join()).not.toMatch(/ghp_|Tr0ub4dor/);
    expect(file.addedSecrets).toEqual([]);
  });

  test('a private key is hidden when a hunk shows only its middle', async () => {
    const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs8', format: 'pem' });
    const lines = key.split('\n');
    const file = (await changes({ 'k.txt': key }, { 'k.txt': lines.toSpliced(12, 1, 'A'.repeat(64)).join('\n') }))[
      'k.txt'
    ];
    expect(new Set(file.hunks.flat().map(({ text }) => text))).toEqual(new Set(['[REDACTED]']));
  });
});

describe('a pull request that is behind its base', () => {
  test.each([
    ['full', false],
    ['shallow', false],
    ['partial', false],
    ['none', false],
    ['shallow', true],
  ])('is reviewed from a %s checkout (compare down: %s), which is left as it was', async (kind, compareDown) => {
    const { repo, github, run, threadsOn } = await setUpPullRequest(
      { 'a.ts': functionSource('kept') },
      { 'a.ts': functionSource('kept') + functionSource('fresh', 4, [defectLine('fresh')]) },
    );
    for (const step of [1, 2, 3]) repo.commit('main', { 'other.ts': functionSource(`landed${step}`) });
    github.fault = ({ path }) => compareDown && path.includes('/compare/') && { answer: [500, {}] };
    const workspace = repo.checkout(kind);
    const before = readdirSync(workspace, { recursive: true });
    const { report, sent } = await run({}, { workspace });
    expect([report.status, report.base, threadsOn('fresh').length]).toEqual(['complete', repo.id('main~3'), 1]);
    expect(sent).not.toContain('landed');
    expect(readdirSync(workspace, { recursive: true })).toEqual(before);
  });
});
