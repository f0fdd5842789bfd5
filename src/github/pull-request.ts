import type { BaseCommits, FetchTarget } from '../git/remote.js';
import type { ChangeDescription } from '../prompts/prompt-builder.js';
import { cached } from '../util/collections.js';
import { UserError } from '../util/errors.js';
import { type GitHubClient, GitHubError } from './client.js';
import type { Trigger } from './trigger.js';

export interface PullRequest extends FetchTarget {
  description: ChangeDescription;
  /** The pull request had moved past the event's commit when this run began. */
  outdated: boolean;
}

/** Looks up the base branch by name, because the event's `base.sha` can be stale, even after a change of base. */
export async function readPullRequest(client: GitHubClient, trigger: Trigger): Promise<PullRequest> {
  const prefetched =
    trigger.head && trigger.baseBranch ? readBaseCommits(client, trigger.baseBranch, trigger.head) : undefined;
  const { data: pull } = await client
    .read(() => client.octokit.rest.pulls.get({ ...client.repo, pull_number: trigger.number }))
    .catch((error: GitHubError) => {
      const remedy = error.status === 404 ? 'Check pr-number, and that' : 'Run again, or check that';
      throw new UserError(
        `Pull request #${trigger.number} cannot be read (${error.message}). ${remedy} github-token has "pull-requests: read".`,
      );
    });
  const head = trigger.head ?? pull.head.sha;
  const baseBranch = pull.base.ref;
  const fork = await (prefetched && baseBranch === trigger.baseBranch
    ? prefetched
    : readBaseCommits(client, baseBranch, head));
  const description = { title: pull.title, description: pull.body ?? '' };
  return { baseBranch, head, fork, description, outdated: head !== pull.head.sha };
}

/** Gets the merge base without fetching history. Asking for page 2 keeps the diff out of the response. */
function readBaseCommits(client: GitHubClient, branch: string, head: string): Promise<BaseCommits | undefined> {
  const compare = { ...client.repo, basehead: `refs/heads/${branch}...${head}`, per_page: 1, page: 2 };
  return client
    .read(() => client.octokit.rest.repos.compareCommitsWithBasehead(compare), 1)
    .then(({ data }) => ({ baseTip: data.base_commit.sha, mergeBase: data.merge_base_commit.sha }))
    .catch(() => undefined);
}

/** Returns a function that tells whether someone has write access. It asks GitHub once per person. */
export function writeAccessChecker(client: GitHubClient): (login: string) => Promise<boolean> {
  const known = new Map<string, Promise<boolean>>();
  return (username) =>
    cached(known, username, () =>
      client
        .read(() => client.octokit.rest.repos.getCollaboratorPermissionLevel({ ...client.repo, username }))
        .then(({ data }) => ['admin', 'maintain', 'write'].includes(data.permission))
        .catch((error) => (error instanceof GitHubError && error.forbidden ? false : Promise.reject(error))),
    );
}

export interface CommitStatus {
  sha: string;
  context: string;
  state: 'success' | 'failure' | 'error';
  description: string;
  target_url: string;
}

/** Returns a warning if it fails, unless the token just lacks `statuses: write`, which is optional. */
export async function setCommitStatus(client: GitHubClient, status: CommitStatus): Promise<string | undefined> {
  return client
    .write(() => client.octokit.rest.repos.createCommitStatus({ ...client.repo, ...status }))
    .then(
      () => undefined,
      (error: GitHubError) =>
        error.forbidden ? undefined : `The commit status could not be set (${error.message}). Run again.`,
    );
}
