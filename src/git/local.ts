import { resolve } from 'node:path';
import { UserError } from '../util/errors.js';
import { GitError, gitIn } from './git.js';
import { type CommitRange, Repository } from './repository.js';

const DEFAULT_BASES = ['main', 'origin/HEAD', 'origin/main', 'master', 'origin/master'];

/** The range between two revisions of the repository that contains `folder`. */
export async function openLocalRange(
  folder: string,
  revisions: { base?: string; head?: string },
  scratch: string,
): Promise<CommitRange> {
  const tryGit = (...args: string[]): Promise<string | undefined> =>
    gitIn(folder)(args).then(
      (output) => output.toString().trim(),
      (error) => (error instanceof GitError ? undefined : Promise.reject(error)),
    );
  const resolveCommit = async (flag: string, names: string[]): Promise<string> => {
    for (const name of names) {
      const id = await tryGit('rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);
      if (id) return id;
    }
    throw new UserError(`--${flag}: this repository has no commit called "${names[0]}". Name a branch, tag or commit.`);
  };

  const [gitDir, objects] =
    (await tryGit('rev-parse', '--absolute-git-dir', '--git-path', 'objects'))?.split('\n') ?? [];
  if (!gitDir || !objects)
    throw new UserError('This folder is not in a git repository that git trusts. Run diffpool inside one.');
  const [baseTip, head] = await Promise.all([
    resolveCommit('base', revisions.base ? [revisions.base, `origin/${revisions.base}`] : DEFAULT_BASES),
    resolveCommit('head', [revisions.head ?? 'HEAD']),
  ]);
  const mergeBase = await tryGit('merge-base', baseTip, head);
  if (!mergeBase)
    throw new UserError(
      '--base and --head share no history here. In a shallow clone, run "git fetch --unshallow" first.',
    );
  // From inside the git folder, paths are relative to the root whatever the working directory is.
  const repository = new Repository(gitIn(gitDir, { GIT_DIR: gitDir }), scratch, resolve(folder, objects));
  return { repository, baseTip, mergeBase, head };
}

/** The subjects of a branch's latest commits serve as a pull request's title and description. */
export async function describeCommits({
  repository,
  mergeBase,
  head,
}: CommitRange): Promise<{ title: string; description: string }> {
  const log = await repository.git([
    'rev-list',
    '--no-merges',
    '--max-count=10',
    '--format=%s',
    `${mergeBase}..${head}`,
    '--',
  ]);
  const [title = '', ...others] = log
    .toString()
    .split('\n')
    .filter((_, index) => index % 2 === 1);
  return { title, description: others.join('\n') };
}
