import { UserError } from '../util/errors.js';
import { type Git, GitError, gitIn } from './git.js';

/** The user's own repository. Its paths follow the variables that git sets for a hook, such as GIT_INDEX_FILE. */
export class WorkingCopy {
  private constructor(
    private readonly git: Git,
    readonly folder: string,
    readonly paths: { readonly gitDir: string; readonly objects: string; readonly index: string },
  ) {}

  /** The repository that contains `folder`. */
  static async open(folder: string): Promise<WorkingCopy> {
    const git = gitIn(folder);
    const query = ['rev-parse', '--path-format=absolute', '--git-dir', '--git-path', 'objects', '--git-path', 'index'];
    const [gitDir, objects, index] = (await outputOf(git(query)))?.split('\n') ?? [];
    if (!gitDir || !objects || !index)
      throw new UserError('This folder is not in a git repository that git trusts. Run diffpool inside one.');
    return new WorkingCopy(git, folder, { gitDir, objects, index });
  }

  /** What a git command prints, or undefined if it fails. */
  query(...args: string[]): Promise<string | undefined> {
    return outputOf(this.git(args));
  }

  /** The commit of the first of `names` that exists. */
  async findCommit(...names: string[]): Promise<string | undefined> {
    for (const name of names) {
      const id = await this.query('rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);
      if (id) return id;
    }
    return undefined;
  }

  /** The tip of the remote's default branch or, where git has not recorded that, of `main` or `master`. */
  async findDefaultBranch(): Promise<string | undefined> {
    const remotes = (await this.query('remote'))?.split('\n').filter(Boolean) ?? [];
    const remote = remotes.includes('origin') ? 'origin' : remotes[0];
    const remoteRefs = remote ? ['HEAD', 'main', 'master'].map((name) => `refs/remotes/${remote}/${name}`) : [];
    return this.findCommit(...remoteRefs, 'main', 'master');
  }

  async hasUncommittedWork(): Promise<boolean> {
    return Boolean(await this.query('status', '--porcelain', '--no-renames', '--untracked-files=normal'));
  }
}

async function outputOf(command: Promise<Buffer>): Promise<string | undefined> {
  try {
    return (await command).toString().trim();
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}
