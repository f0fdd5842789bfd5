import type { CommitStatus } from '../report/gate.js';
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
