import { existsSync, readdirSync } from 'node:fs';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { backoffMs, sleep, systemClock } from '../util/clock.js';
import { UserError } from '../util/errors.js';
import { configEnv, type Git, GitError, gitIn } from './git.js';
import { type CommitRange, Repository } from './repository.js';

export interface Remote {
  url: string;
  /** The value of the Authorization header. */
  authorization: string;
  /** A checkout whose objects may be borrowed. Nothing is written to it. */
  workspace?: string;
  scratch: string;
  signal?: AbortSignal;
  /** Called once git is fetching, which leaves this process idle. */
  onFetching?(): void;
}

export interface BaseCommits {
  baseTip: string;
  mergeBase: string;
}

const FETCH_ATTEMPTS = 3;

export interface FetchTarget {
  baseBranch: string;
  head: string;
  /** When the host cannot supply these, git works them out from the commit history. */
  fork?: BaseCommits;
  /** The commit to read the rules from, when it is not the base branch's tip. */
  rulesCommit?: string;
}

/** Fetches the three commits of a pull request into a temporary bare repository, without the history between them. */
export async function openRemoteRange(remote: Remote, target: Promise<FetchTarget>): Promise<CommitRange> {
  const folder = join(remote.scratch, 'repository');
  const creating = createBare(folder, remote).then(async (git) => {
    await borrowObjects(folder, remote.workspace);
    return git;
  });
  const [git, { baseBranch, head, fork, rulesCommit }] = await Promise.all([creating, target]);
  const { baseTip: branchTip, mergeBase } = fork ?? (await findBaseCommits(remote, baseBranch, head));
  const baseTip = rulesCommit ?? branchTip;
  const wanted = [...new Set([baseTip, mergeBase, head])];
  const present = (await git(['cat-file', '--batch-check'], { input: `${wanted.join('\n')}\n` })).toString();
  const missing = wanted.filter((id) => present.includes(`${id} missing`));
  if (missing.length)
    await Promise.all([fetch(git, remote, ['--depth=1', remote.url, ...missing]), remote.onFetching?.()]);
  return { repository: new Repository(git, remote.scratch, join(folder, 'objects')), baseTip, mergeBase, head };
}

async function createBare(folder: string, remote: Remote): Promise<Git> {
  await mkdir(folder);
  const header = `http.${remote.url}.extraheader`;
  // The empty value clears headers from the machine's git config, because GitHub rejects a duplicate header.
  const settings = [
    [header, ''],
    [header, `Authorization: ${remote.authorization}`],
    ['gc.auto', '0'],
    ['maintenance.auto', 'false'],
    ['fetch.unpackLimit', '1'],
  ];
  const git = gitIn(folder, { ...configEnv(settings), GIT_DIR: folder });
  await git(['init', '--bare', '--quiet', '--template=']);
  return git;
}

async function borrowObjects(folder: string, workspace: string | undefined): Promise<void> {
  if (!workspace) return;
  const objects = join(workspace, '.git', 'objects');
  const shallow = join(workspace, '.git', 'shallow');
  const packs = join(objects, 'pack');
  // A partial clone has commits without their files, so they would look complete and not be fetched.
  if (!existsSync(packs) || readdirSync(packs).some((name) => name.endsWith('.promisor'))) return;
  await writeFile(join(folder, 'objects', 'info', 'alternates'), `${objects}\n`);
  if (existsSync(shallow)) await copyFile(shallow, join(folder, 'shallow'));
}

async function findBaseCommits(remote: Remote, baseBranch: string, head: string): Promise<BaseCommits> {
  const git = await createBare(join(remote.scratch, 'commits'), remote);
  await git(['remote', 'add', 'origin', remote.url]);
  await fetch(git, remote, ['--filter=tree:0', 'origin', `refs/heads/${baseBranch}:refs/base`, head]);
  const baseTip = (await git(['rev-parse', 'refs/base'])).toString().trim();
  const found = await git(['merge-base', baseTip, head]).catch(() => {
    throw new UserError(`The pull request shares no history with ${baseBranch}. Rebase it on that branch.`);
  });
  return { baseTip, mergeBase: found.toString().trim() };
}

async function fetch(git: Git, remote: Remote, args: string[]): Promise<void> {
  for (let failures = 0; ; failures++) {
    try {
      await git(['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', ...args], { signal: remote.signal });
      return;
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      if (failures + 1 === FETCH_ATTEMPTS)
        throw new UserError(`${error.message}. Check that github-token has "contents: read".`);
      await sleep(systemClock, backoffMs(systemClock, failures), remote.signal);
    }
  }
}
