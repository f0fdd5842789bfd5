import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { listChanges } from '../../src/diff/changes.js';
import { isPrivate } from '../../src/diff/private-files.js';
import { openUncommittedRange } from '../../src/git/local.js';
import { digest } from '../../src/util/hash.js';
import { LIMITS } from '../../src/util/limits.js';
import { closeAfterTest } from '../support/pull-request.js';
import { git, Repo } from '../support/repo.js';

const STAGED = { stagedOnly: true };
const newRepo = (base = { 'a.ts': 'old\n' }) => closeAfterTest(new Repo(base, { 'committed.ts': 'x\n' }));

afterEach(() => vi.unstubAllEnvs());

function write(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** A hash of every file below a folder, .git included. */
function contentsOf(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [path, digest(readFileSync(path, 'latin1'), 8)]));
}

/** Each changed path's text, or the reason why it is skipped. Also checks that the repository is left as it was. */
async function changesIn(repo, work = {}, folder = repo.folder) {
  const before = contentsOf(dirname(repo.folder));
  const range = await openUncommittedRange(folder, { stagedOnly: false, isPrivate, ...work }, repo.scratch());
  const { files } = await listChanges(range, { exclude: [], include: [] });
  const changes = {};
  for (const { path, leftOut, after } of files)
    changes[path] = leftOut?.reason ?? (await range.repository.text(after.id, 1000));
  expect(contentsOf(dirname(repo.folder))).toEqual(before);
  return changes;
}

test('staged work is the index, and uncommitted work is all that git does not ignore, from any folder', async () => {
  const repo = newRepo({ '.gitignore': '*.log\n', 'a.ts': 'old\n', 'gone.ts': 'gone\n' });
  write(repo.folder, { 'src/b.ts': 'staged\n' });
  repo.git('add', 'src');
  write(repo.folder, { 'src/b.ts': 'edited\n', 'a.ts': 'new\n', 'é *.ts': 'untracked\n', 'x.log': 'ignored\n' });
  rmSync(join(repo.folder, 'gone.ts'));
  const below = join(repo.folder, 'src');
  expect(await changesIn(repo, STAGED, below)).toEqual({ 'src/b.ts': 'staged\n' });
  expect(await changesIn(repo, {}, below)).toEqual({
    'src/b.ts': 'edited\n',
    'a.ts': 'new\n',
    'é *.ts': 'untracked\n',
    'gone.ts': 'deleted',
  });
});

test("with a base, the branch's commits are included", async () => {
  const repo = newRepo();
  write(repo.folder, { 'b.ts': 'b\n' });
  expect(await changesIn(repo, { base: 'main' })).toEqual({ 'b.ts': 'b\n', 'committed.ts': 'x\n' });
});

test('a branch without commits, and without an index, can be reviewed', async () => {
  const repo = closeAfterTest(new Repo());
  write(repo.folder, { 'a.ts': 'a\n' });
  expect(await changesIn(repo, STAGED)).toEqual({});
  expect(await changesIn(repo)).toEqual({ 'a.ts': 'a\n' });
  repo.git('add', '.');
  expect(await changesIn(repo, STAGED)).toEqual({ 'a.ts': 'a\n' });
});

test('a private file is named but not read, until it is staged', async () => {
  const repo = newRepo({ '.npmrc': 'old\n' });
  write(repo.folder, { '.env': 'A=1\n', '.npmrc': 'token\n', '.env.example': 'A=\n' });
  const reason = 'private, and not staged';
  expect(await changesIn(repo)).toEqual({ '.env': reason, '.npmrc': reason, '.env.example': 'A=\n' });
  repo.git('add', '.env');
  expect(await changesIn(repo)).toMatchObject({ '.env': 'A=1\n' });
});

test('a huge untracked file is named but not read', async () => {
  const repo = newRepo();
  write(repo.folder, { 'dump.sql': '' });
  truncateSync(join(repo.folder, 'dump.sql'), LIMITS.fileBytes + 1);
  expect(await changesIn(repo)).toEqual({ 'dump.sql': 'untracked, and over 16 MB' });
});

test('a moved submodule is named, and an untracked repository is left alone', async () => {
  const repo = newRepo();
  for (const name of ['module', 'clone']) repo.git('init', '--quiet', '--template=', name);
  const commitInModule = () => git(join(repo.folder, 'module'), 'commit', '--quiet', '--allow-empty', '--message=m');
  commitInModule();
  repo.git('add', 'module');
  repo.git('commit', '--quiet', '--message=Add');
  commitInModule();
  write(repo.folder, { 'module/inside.ts': 'x\n', 'clone/inside.ts': 'x\n' });
  expect(await changesIn(repo)).toEqual({ module: 'submodule' });
});

test('a link is not followed', async () => {
  const repo = newRepo();
  write(repo.root, { outside: 'secret\n' });
  symlinkSync('../../outside', join(repo.folder, 'link'));
  expect(await changesIn(repo)).toEqual({ link: '../../outside' });
});

test('a linked worktree has its own index and files', async () => {
  const repo = newRepo();
  const linked = join(repo.folder, '../linked');
  repo.git('worktree', 'add', '--quiet', linked, 'main');
  write(repo.folder, { 'other.ts': 'x\n' });
  write(linked, { 'b.ts': 'b\n', 'c.ts': 'c\n' });
  git(linked, 'add', 'b.ts');
  expect(await changesIn(repo, STAGED, linked)).toEqual({ 'b.ts': 'b\n' });
  expect(await changesIn(repo, {}, linked)).toEqual({ 'b.ts': 'b\n', 'c.ts': 'c\n' });
});

test('in a hook, the index that git names is the one that counts', async () => {
  const repo = newRepo();
  write(repo.folder, { 'src/b.ts': 'b\n' });
  repo.git('add', '.');
  write(repo.folder, { '.git/next-index': readFileSync(join(repo.folder, '.git/index')) });
  repo.git('reset', '--quiet');
  vi.stubEnv('GIT_INDEX_FILE', '.git/next-index');
  expect(await changesIn(repo, STAGED, join(repo.folder, 'src'))).toEqual({ 'src/b.ts': 'b\n' });
  vi.stubEnv('GIT_DIR', '.git');
  expect(await changesIn(repo, STAGED)).toEqual({ 'src/b.ts': 'b\n' });
});

test('a split index leaves no new file, and no hook runs', async () => {
  const repo = newRepo({ 'a.ts': 'old\n', '.gitattributes': 'gen.ts linguist-generated\n' });
  repo.git('config', 'core.splitIndex', 'true');
  repo.git('update-index', '--split-index');
  const hook = '.git/hooks/post-index-change';
  write(repo.folder, { 'a.ts': 'newer\n', [hook]: `#!/bin/sh\ntouch '${repo.folder}/ran'\n` });
  chmodSync(join(repo.folder, hook), 0o755);
  expect(await changesIn(repo)).toEqual({ 'a.ts': 'newer\n' });
});

test('files outside a sparse checkout do not count as deleted', async () => {
  const repo = newRepo({ 'in/a.ts': 'a\n', 'out/b.ts': 'b\n' });
  repo.git('sparse-checkout', 'set', '--sparse-index', 'in');
  write(repo.folder, { 'in/a.ts': 'newer\n', 'new/c.ts': 'c\n' });
  expect(await changesIn(repo)).toEqual({ 'in/a.ts': 'newer\n', 'new/c.ts': 'c\n' });
});

test('an edit of the same size, in the second in which the file was staged, is seen', async () => {
  const repo = newRepo();
  repo.git('config', 'core.trustCtime', 'false');
  const setTime = (path) => utimesSync(join(repo.folder, path), 1e9, 1e9);
  setTime('a.ts');
  repo.git('add', 'a.ts');
  write(repo.folder, { 'a.ts': 'new\n' });
  for (const path of ['a.ts', '.git/index']) setTime(path);
  expect(await changesIn(repo)).toEqual({ 'a.ts': 'new\n' });
});

test('unresolved conflicts stop a review of the index, but not one of the working tree', async () => {
  const repo = newRepo();
  repo.commit('main', { 'a.ts': 'theirs\n' });
  repo.commit('feature', { 'a.ts': 'ours\n' });
  expect(() => repo.git('merge', 'main')).toThrow();
  write(repo.folder, { 'a.ts': 'resolved\n' });
  await expect(changesIn(repo, STAGED)).rejects.toThrow(/unresolved conflicts/);
  expect(await changesIn(repo)).toEqual({ 'a.ts': 'resolved\n' });
});
