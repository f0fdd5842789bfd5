import { expect, test } from 'vitest';
import { listChanges } from '../../src/diff/changes.js';
import { openCommitRange, openLocalRange } from '../../src/git/local.js';
import { closeAfterTest } from '../support/pull-request.js';
import { git, Repo } from '../support/repo.js';

test('a shallow clone without the merge base gets an error with the remedy', async () => {
  const repo = closeAfterTest(new Repo({ a: '1' }, { b: '2' }));
  const folder = repo.checkout('shallow');
  git(folder, 'fetch', '-q', '--depth=1', 'origin', 'main:main');
  await expect(openLocalRange(folder, { base: 'main' }, repo.scratch())).rejects.toThrow(/--unshallow/);
});

test.each(['origin', 'upstream'])('the base is the default branch of the remote %s', async (remote) => {
  const repo = closeAfterTest(new Repo({ a: '1' }, { b: '2' }));
  repo.git('remote', 'add', remote, repo.folder);
  repo.git('fetch', '--quiet', remote);
  repo.git('remote', 'set-head', remote, 'feature');
  expect((await openLocalRange(repo.folder, {}, repo.scratch())).baseTip).toBe(repo.id('feature'));
});

test.each([
  ['feature', ['b']],
  ['main', ['a']],
])('the commit %s is compared with its parent, or with nothing if it is the first', async (revision, paths) => {
  const repo = closeAfterTest(new Repo({ a: '1' }, { b: '2' }));
  const range = await openCommitRange(repo.folder, revision, repo.scratch());
  const { files } = await listChanges(range, { exclude: [], include: [] });
  expect(files.map(({ path }) => path)).toEqual(paths);
});

test("a shallow clone's oldest commit is not taken for a first commit", async () => {
  const repo = closeAfterTest(new Repo({ a: '1' }, { b: '2' }));
  await expect(openCommitRange(repo.checkout('shallow'), 'HEAD', repo.scratch())).rejects.toThrow(/--deepen/);
});
