// Turns uncommitted work into a commit, using a copy of the index and a temporary object folder.
import { lstatSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, stat, utimes, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../util/errors.js';
import { LIMITS, megabytes } from '../util/limits.js';
import { count } from '../util/text.js';
import { configEnv, type Git, type GitOptions, gitIn } from './git.js';
import { decodePath } from './raw-diff.js';
import type { WorkingCopy } from './working-copy.js';

/** Stops git from running the repository's hooks, and from leaving files in its folder, when it writes an index. */
export const NO_SIDE_EFFECTS = { 'core.hooksPath': devNull, 'core.fsmonitor': '', 'core.splitIndex': 'false' };

// A fixed author and date give the same work the same commit id, and need no git identity.
const COMMIT_ENV = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'diffpool'],
    [`GIT_${role}_EMAIL`, 'diffpool@localhost'],
    [`GIT_${role}_DATE`, '2000-01-01T00:00:00Z'],
  ]),
);

export class Snapshot {
  private constructor(
    private readonly git: Git,
    private readonly root: string | undefined,
    /** Holds what is written here, and borrows the rest from the repository. */
    readonly objects: string,
  ) {}

  static async create(copy: WorkingCopy, scratch: string): Promise<Snapshot> {
    const folder = await mkdtemp(join(scratch, 'snapshot-'));
    const objects = join(folder, 'objects');
    await mkdir(join(objects, 'info'), { recursive: true });
    await writeFile(join(objects, 'info', 'alternates'), `${copy.paths.objects}\n`);
    const index = join(folder, 'index');
    await copyIndex(copy.paths.index, index);

    const root = await copy.query('rev-parse', '--show-toplevel');
    // Clean filters stay on, or a file that git-crypt encrypts would be sent as plain text.
    const settings = {
      ...NO_SIDE_EFFECTS,
      'core.safecrlf': 'false',
      'core.sparseCheckout': 'false',
      'lfs.storage': join(folder, 'lfs'),
    };
    const git = gitIn(root ?? copy.folder, {
      ...configEnv(Object.entries(settings)),
      ...COMMIT_ENV,
      ...(root && { GIT_WORK_TREE: root }),
      GIT_DIR: copy.paths.gitDir,
      GIT_INDEX_FILE: index,
      GIT_OBJECT_DIRECTORY: objects,
      GIT_LITERAL_PATHSPECS: '0',
    });
    return new Snapshot(git, root, objects);
  }

  /** A commit without files, which stands in for the parent of a first commit. */
  async emptyCommit(): Promise<string> {
    return this.#text(['commit-tree', '--no-gpg-sign', await this.#text(['mktree'])]);
  }

  async commitIndex(parent: string, message: string): Promise<string> {
    this.#requireRoot();
    if (await this.#text(['ls-files', '--unmerged']))
      throw new UserError('The index has unresolved conflicts. Resolve and stage them, or use --uncommitted.');
    const tree = await this.#text(['write-tree', '--missing-ok']);
    return this.#text(['commit-tree', '--no-gpg-sign', '-p', parent, '-m', message, tree]);
  }

  /** Stages unstaged and untracked files in the copy. Returns the paths whose content it kept out, with the reason. */
  async addWorkingTree(isPrivate: (path: string) => boolean): Promise<Map<string, string>> {
    const [modified, untracked] = await Promise.all([
      this.#list('--modified'),
      this.#list('--others', '--exclude-standard'),
    ]);
    if (untracked.length > LIMITS.changedFiles) {
      const limit = count(LIMITS.changedFiles, 'file');
      throw new UserError(`Over ${limit} are untracked. Add build output to .gitignore, or use --staged.`);
    }
    const withheld = new Map<string, string>();
    for (const path of [...modified, ...untracked]) {
      // Staging a private file is the user's decision to share it. Until then it stays on this machine.
      if (isPrivate(decodePath(path)) && this.#fileSize(path) !== undefined)
        withheld.set(path, 'private, and not staged');
    }
    for (const path of untracked) {
      if ((this.#fileSize(path) ?? 0) > LIMITS.fileBytes)
        withheld.set(path, `untracked, and over ${megabytes(LIMITS.fileBytes)}`);
    }
    await this.#replaceWithEmptyFiles([...withheld.keys()]);

    // git lists another repository inside this one as a folder, and cannot add it if it has no commit.
    const nested = untracked.filter((path) => path.endsWith('/')).map((path) => `:(exclude,literal)${path}`);
    await this.git(['add', '--all', '--pathspec-from-file=-', '--pathspec-file-nul'], nulSeparated(['.', ...nested]));
    return new Map([...withheld].map(([path, reason]) => [decodePath(path), reason]));
  }

  /** The paths still show as changed, so that the report names them, but git does not read the files. */
  async #replaceWithEmptyFiles(paths: readonly string[]): Promise<void> {
    if (!paths.length) return;
    const empty = await this.#text(['hash-object', '-w', '--stdin']);
    const entries = paths.map((path) => `100644 ${empty}\t${path}`);
    await this.git(['update-index', '-z', '--index-info'], nulSeparated(entries));
    await this.git(['update-index', '--assume-unchanged', '-z', '--stdin'], nulSeparated(paths));
  }

  /** Paths are kept as latin1 here, which preserves bytes that are not UTF-8. */
  async #list(...flags: string[]): Promise<string[]> {
    this.#requireRoot();
    const output = await this.git(['ls-files', '-z', ...flags]);
    return output.toString('latin1').split('\0').filter(Boolean);
  }

  /** Undefined for a path that is gone, or is not a regular file. */
  #fileSize(path: string): number | undefined {
    try {
      const stats = lstatSync(Buffer.concat([Buffer.from(`${this.root}/`), Buffer.from(path, 'latin1')]));
      return stats.isFile() ? stats.size : undefined;
    } catch {
      return undefined;
    }
  }

  #requireRoot(): void {
    if (!this.root) throw new UserError('--staged and --uncommitted need a working tree. Run diffpool inside one.');
  }

  async #text(args: string[]): Promise<string> {
    return (await this.git(args)).toString().trim();
  }
}

function nulSeparated(items: readonly string[]): GitOptions {
  return { input: Buffer.from(items.map((item) => `${item}\0`).join(''), 'latin1') };
}

async function copyIndex(from: string, to: string): Promise<void> {
  // A new repository has no index until something is staged.
  const stats = await stat(from).catch(() => undefined);
  if (!stats) return;
  await copyFile(from, to);
  // git trusts the entries that are older than the index file, so a newer copy could hide a recent edit.
  const seconds = Math.floor(stats.mtimeMs / 1000);
  await utimes(to, seconds, seconds);
}
