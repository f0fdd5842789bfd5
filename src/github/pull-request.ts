import * as z from 'zod';
import type { Person } from '../findings/decisions.js';
import type { BaseCommits, FetchTarget } from '../git/remote.js';
import type { ChangeDescription } from '../prompts/prompt-builder.js';
import { cached } from '../util/collections.js';
import { UserError } from '../util/errors.js';
import type { GitHubClient } from './client.js';
import { GitHubError } from './errors.js';
import type { Trigger } from './trigger.js';

export interface PullRequest extends FetchTarget {
  description: ChangeDescription;
  /** The pull request had moved past the event's commit when this run began. */
  outdated: boolean;
}

/** Once its branch is merged or deleted, a pull request's diff can no longer be worked out from the base branch. */
export class ClosedPullRequest extends UserError {}

const stackSchema = z.object({ stack: z.object({ base: z.object({ ref: z.string(), sha: z.string() }) }) });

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
  if (pull.state === 'closed') {
    throw new ClosedPullRequest(`This pull request is ${pull.merged ? 'merged' : 'closed'}, so nothing was changed.`);
  }
  const head = trigger.head ?? pull.head.sha;
  const baseBranch = pull.base.ref;
  // The layer below in a stack is not merged yet, so the rules come from the branch that the whole stack lands on.
  const stackBase = stackSchema.safeParse(pull).data?.stack.base;
  const [fork, stackFork] = await Promise.all([
    prefetched && baseBranch === trigger.baseBranch ? prefetched : readBaseCommits(client, baseBranch, head),
    stackBase && readBaseCommits(client, stackBase.ref, head),
  ]);
  const description = { title: pull.title, description: pull.body ?? '' };
  const rulesCommit = stackFork?.baseTip ?? stackBase?.sha;
  return { baseBranch, head, fork, rulesCommit, description, outdated: head !== pull.head.sha };
}

/** Gets the merge base without fetching history. Asking for page 2 keeps the diff out of the response. */
function readBaseCommits(client: GitHubClient, branch: string, head: string): Promise<BaseCommits | undefined> {
  const compare = { ...client.repo, basehead: `refs/heads/${branch}...${head}`, per_page: 1, page: 2 };
  return client
    .read(() => client.octokit.rest.repos.compareCommitsWithBasehead(compare), { retry: false })
    .then(({ data }) => ({ baseTip: data.base_commit.sha, mergeBase: data.merge_base_commit.sha }))
    .catch(() => undefined);
}

/** Returns a function that tells what someone may do in the repository. It asks GitHub once per person. */
export function accessReader(client: GitHubClient): (login: string) => Promise<Person['access']> {
  const known = new Map<string, Promise<Person['access']>>();
  const read = async (username: string): Promise<Person['access']> => {
    const { data } = await client.read(() =>
      client.octokit.rest.repos.getCollaboratorPermissionLevel({ ...client.repo, username }),
    );
    // `permission` shows the maintain role as "write", and `role_name` may be a custom role.
    if (data.permission === 'admin' || data.role_name === 'maintain' || data.user?.permissions?.maintain)
      return 'maintain';
    return data.permission === 'write' ? 'write' : 'read';
  };
  return (username) =>
    cached(known, username, () =>
      read(username).catch((error) => {
        if (error instanceof GitHubError && error.forbidden) return 'read';
        known.delete(username);
        throw error;
      }),
    );
}
