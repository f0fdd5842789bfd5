import { listChanges, readContents } from '../../src/diff/changes.js';
import { openLocalRange } from '../../src/git/local.js';
import { closeAfterTest } from './pull-request.js';
import { Repo } from './repo.js';

/** The changed files between `main` and `feature`, by path. */
export async function changesIn(repo) {
  const range = await openLocalRange(repo.folder, { head: 'feature' }, repo.scratch());
  const listed = await listChanges(range, { exclude: [], include: [] });
  const files = await readContents(range.repository, listed.files);
  return Object.fromEntries(files.map((file) => [file.path, file]));
}

export const changes = (base, head) => changesIn(closeAfterTest(new Repo(base, head)));

/** A file's diff lines, each as its number, sign and text. */
export const signed = (file) => file.hunks.flat().map(({ number, sign, text }) => `${number}${sign}${text}`);
