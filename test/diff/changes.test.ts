import { writeFileSync } from 'node:fs';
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
