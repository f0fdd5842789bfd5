import type { CommitStatus } from '../report/gate.js';
import { REVIEW_COMPLETE } from '../report/wording.js';
import { UserError } from '../util/errors.js';
import { shorten } from '../util/text.js';
import { type ActionContext, runUrl } from './action-context.js';
import type { GitHubClient } from './client.js';
import type { GitHubError } from './errors.js';

const MAX_DESCRIPTION_CHARS = 140;

/** Warns if it fails, unless the token just lacks `statuses: write`, which is optional. */
export async function setCommitStatus(
  { inputs, runner, workflow }: Pick<ActionContext, 'inputs' | 'runner' | 'workflow'>,
  client: GitHubClient,
  sha: string,
  { state, description }: CommitStatus,
): Promise<void> {
  if (!inputs.comment) return;
  const status = {
    ...client.repo,
    sha,
    context: inputs.name,
    state,
    description: shorten(description, MAX_DESCRIPTION_CHARS),
    target_url: runUrl(workflow),
  };
  // A retried "pending" would only hold up the writes that matter.
  const isFinal = state !== 'pending';
  await client
    .write(() => client.octokit.rest.repos.createCommitStatus(status), { retry: isFinal })
    .catch((error: GitHubError) => {
      if (isFinal && !error.forbidden) runner.warn(`The commit status could not be set (${error.message}). Run again.`);
    });
}

/** Whether the commit's latest status for a complete review is a failure. Only open findings cause that. */
export async function failedForFindings(
  { inputs }: Pick<ActionContext, 'inputs'>,
  client: GitHubClient,
  sha: string,
): Promise<boolean> {
  if (!inputs.comment) return false;
  const { octokit, repo } = client;
  const newestFirst = await client
    .read(() => octokit.paginate(octokit.rest.repos.listCommitStatusesForRef, { ...repo, ref: sha, per_page: 100 }))
    .catch((error: GitHubError) => {
      // A token that may not read statuses cannot set one either.
      if (error.forbidden) return [];
      throw new UserError(`The commit's statuses cannot be read (${error.message}). Run again.`);
    });
  const latest = newestFirst.find(
    ({ context, description }) => context === inputs.name && description?.startsWith(REVIEW_COMPLETE),
  );
  return latest?.state === 'failure';
}
