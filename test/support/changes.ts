import { listChanges } from '../../src/diff/changes.js';
import { readContents } from '../../src/diff/contents.js';
import { CredentialScanner } from '../../src/diff/credentials.js';
import { readLines } from '../../src/diff/file-text.js';
import { openLocalRange } from '../../src/git/local.js';
import { Redactor } from '../../src/util/redactor.js';
import { closeAfterTest } from './pull-request.js';
import { Repo } from './repo.js';

/** The changed files between `main` and `feature`, by path. */
export async function changesIn(repo, redactor = new Redactor()) {
  const range = await openLocalRange(repo.folder, { head: 'feature' }, repo.scratch());
  const listed = await listChanges(range, { exclude: [], include: [] });
  const files = await (await readContents(range.repository, listed.files, new CredentialScanner(redactor))).diff();
  return Object.fromEntries(files.map((file) => [file.path, file]));
}

export const changes = (base, head, redactor?) => changesIn(closeAfterTest(new Repo(base, head)), redactor);

/** A file's diff lines, each as its number, sign and text. */
export const signed = (file) => file.hunks.flat().map(({ number, sign, text }) => `${number}${sign}${text}`);

export const linesOf = (path: string, content: Buffer) => readLines({ path, id: '', content }, new CredentialScanner());
