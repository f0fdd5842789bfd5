import { join } from 'node:path';
import { UserError } from '../util/errors.js';
import { configEnv, gitIn } from './git.js';
import { type CommitRange, Repository } from './repository.js';
import { NO_SIDE_EFFECTS, Snapshot } from './snapshot.js';
import { WorkingCopy } from './working-copy.js';

export interface UncommittedWork {
  /** If it is set, the branch's commits are reviewed along with the uncommitted work. */
  base?: string;
  stagedOnly: boolean;
  /** Such a file is read only once it is staged. */
  isPrivate(path: string): boolean;
}

/** The range between two revisions of the repository that contains `folder`. */
export async function openLocalRange(
  folder: string,
  revisions: { base?: string; head?: string },
  scratch: string,
): Promise<CommitRange> {
  const copy = await WorkingCopy.open(folder);
  const head = await requireCommit(copy, 'head', revisions.head ?? 'HEAD');
  const baseTip = revisions.base ? await requireBase(copy, revisions.base) : await copy.findDefaultBranch();
  if (!baseTip) throw new UserError('The default branch was not found. Name it with --base.');
  const mergeBase = await requireMergeBase(copy, baseTip, head);
  return { repository: repositoryOf(copy, copy.paths.objects, scratch), baseTip, mergeBase, head };
}

/** One commit against its first parent. The rules come from the default branch, or else from that parent. */
export async function openCommitRange(folder: string, revision: string, scratch: string): Promise<CommitRange> {
  const copy = await WorkingCopy.open(folder);
  const head = await requireCommit(copy, 'commit', revision);
  const snapshot = await Snapshot.create(copy, scratch);
  const parent = await copy.findCommit(`${head}^`);
  // In a shallow clone the oldest commit looks like a first commit, except in its own header.
  if (!parent && /^tree \w+\nparent /.test((await copy.query('cat-file', 'commit', head)) ?? ''))
    throw new UserError('--commit: this shallow clone lacks the commit\'s parent. Run "git fetch --deepen=1" first.');
  const mergeBase = parent ?? (await snapshot.emptyCommit());
  const baseTip = (await copy.findDefaultBranch()) ?? mergeBase;
  return { repository: repositoryOf(copy, snapshot.objects, scratch), baseTip, mergeBase, head };
}

/** Uncommitted work against HEAD. The rules come from the base branch, or else from HEAD. */
export async function openUncommittedRange(
  folder: string,
  work: UncommittedWork,
  scratch: string,
): Promise<CommitRange> {
  const copy = await WorkingCopy.open(folder);
  const snapshot = await Snapshot.create(copy, scratch);
  const parent = (await copy.findCommit('HEAD')) ?? (await snapshot.emptyCommit());
  const base = work.base && (await requireBase(copy, work.base));
  const mergeBase = base ? await requireMergeBase(copy, base, parent) : parent;
  const baseTip = base || ((await copy.findDefaultBranch()) ?? parent);
  const withheld = work.stagedOnly ? undefined : await snapshot.addWorkingTree(work.isPrivate);
  const head = await snapshot.commitIndex(parent, work.stagedOnly ? 'Staged changes' : 'Uncommitted changes');
  return { repository: repositoryOf(copy, snapshot.objects, scratch), baseTip, mergeBase, head, withheld };
}

function repositoryOf({ paths }: WorkingCopy, objects: string, scratch: string): Repository {
  // From inside the git folder, paths are relative to the root whatever the working directory is.
  const git = gitIn(paths.gitDir, {
    ...configEnv(Object.entries(NO_SIDE_EFFECTS)),
    GIT_DIR: paths.gitDir,
    GIT_OBJECT_DIRECTORY: objects,
    GIT_INDEX_FILE: join(scratch, 'no-index'),
  });
  return new Repository(git, scratch, objects);
}

async function requireCommit(copy: WorkingCopy, flag: string, ...names: string[]): Promise<string> {
  const id = await copy.findCommit(...names);
  if (id) return id;
  if (names[0] === 'HEAD') throw new UserError('This branch has no commits yet. Use --staged or --uncommitted.');
  throw new UserError(`--${flag}: this repository has no commit called "${names[0]}". Name a branch, tag or commit.`);
}

function requireBase(copy: WorkingCopy, name: string): Promise<string> {
  return requireCommit(copy, 'base', name, `origin/${name}`);
}

async function requireMergeBase(copy: WorkingCopy, baseTip: string, head: string): Promise<string> {
  const mergeBase = await copy.query('merge-base', baseTip, head);
  if (mergeBase) return mergeBase;
  throw new UserError(
    '--base and --head share no history here. In a shallow clone, run "git fetch --unshallow" first.',
  );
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
