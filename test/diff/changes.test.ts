import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { changes, changesIn, signed } from '../support/changes.js';
import { functionSource } from '../support/code.js';
import { closeAfterTest, setUpPullRequest } from '../support/pull-request.js';
import { Repo } from '../support/repo.js';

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

  test('keeps apart two paths that are not UTF-8', async () => {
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
    expect(files['api/client.ts'].leftOut?.reason).toContain('linguist-generated');
    expect(files['api/own.ts'].leftOut).toBeUndefined();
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
    expect(files['huge.ts'].leftOut?.status).toBe('failed');
    expect(files['huge.mp4'].leftOut?.status).toBe('skipped');
  });
});

/** Commits many files much faster than a working tree can. Each side is a list of paths with their text. */
function importRepo(base, head) {
  const repo = closeAfterTest(new Repo());
  const commit = (branch, from, files) =>
    `commit refs/heads/${branch}\ncommitter a <a@example.com> 0 +0000\ndata 0\n${from}deleteall\n${files
      .map(([path, text]) => `M 100644 inline ${path}\ndata ${text.length}\n${text}\n`)
      .join('')}`;
  const input = commit('main', '', base) + commit('feature', 'from refs/heads/main\n', head);
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.folder, input });
  return repo;
}

describe('limits', () => {
  test('more than 50,000 changed files stop the run', async () => {
    const files = Array.from({ length: 50_001 }, (_, index) => [`${index % 200}/${index}`, 'a']);
    await expect(changesIn(importRepo([], files))).rejects.toThrow('the limit is 50,000 files');
  });

  test.each([
    [3, 3],
    [3001, 0],
  ])('of %i files that are edited and renamed, %i are recognised', async (length, recognised) => {
    const files = (name, ending) =>
      Array.from({ length }, (_, index) => [`${name}${index}.ts`, `${`line ${index}\n`.repeat(9)}${ending}\n`]);
    const changed = Object.values(await changesIn(importRepo(files('old', 'a'), files('new', 'b'))));
    expect(changed.filter((file) => file.previousPath)).toHaveLength(recognised);
  });
});

test('reading a change runs no program that the repository names, and writes nothing to it', async () => {
  const head = { '.gitattributes': '* diff=own filter=own\n', 'a.ps1': Buffer.from('\ufeffrun\n', 'utf16le') };
  const repo = closeAfterTest(new Repo({}, head));
  for (const setting of ['diff.external', 'diff.own.textconv', 'diff.own.command', 'filter.own.clean'])
    repo.git('config', setting, `touch ${repo.folder}/ran;`);
  const before = readdirSync(repo.folder, { recursive: true });
  expect(signed((await changesIn(repo))['a.ps1'])).toEqual(['1+run']);
  expect(readdirSync(repo.folder, { recursive: true })).toEqual(before);
});

test('an excluded file is named as skipped, and none of its lines is sent', async () => {
  const { run } = await setUpPullRequest(
    { 'secrets/eu/old.ts': functionSource('hiddenOld'), 'secrets/eu/gone.ts': functionSource('hiddenGone', 20) },
    { 'secrets/eu/new.ts': functionSource('hiddenNew'), 'secrets/eu/gone.ts': null, 'a.ts': functionSource('shown') },
  );
  const { report, sent } = await run({ exclude: '[secrets/*, legacy/**]' });
  expect(report.files).toContainEqual({ path: 'secrets/eu/new.ts', status: 'skipped', reason: 'matches exclude' });
  expect(sent).toContain('shown');
  expect(sent).not.toMatch(/hidden(Old|New|Gone)/);
});
