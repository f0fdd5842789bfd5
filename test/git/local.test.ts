import { expect, test } from 'vitest';
import { openLocalRange } from '../../src/git/local.js';
import { closeAfterTest } from '../support/pull-request.js';
import { git, Repo } from '../support/repo.js';

test('a shallow clone without the merge base gets an error with the remedy', async () => {
  const repo = closeAfterTest(new Repo({ a: '1' }, { b: '2' }));
  const folder = repo.checkout('shallow');
  git(folder, 'fetch', '-q', '--depth=1', 'origin', 'main:main');
  await expect(openLocalRange(folder, {}, repo.scratch())).rejects.toThrow(/--unshallow/);
});
