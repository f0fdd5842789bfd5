import type { context } from '@actions/github';
import type { Inputs } from '../config/schema.js';
import { UserError } from '../util/errors.js';
import type { Runtime } from '../util/runtime.js';
import { GitHubClient } from './client.js';
import type { ActionsRunner, RunnerFolders } from './runner.js';

/** Everything that the action's entry point has read or set up. */
export interface ActionContext {
  readonly runner: ActionsRunner;
  readonly workflow: Pick<
    typeof context,
    'eventName' | 'payload' | 'actor' | 'repo' | 'runId' | 'serverUrl' | 'apiUrl' | 'graphqlUrl'
  >;
  readonly folders: RunnerFolders;
  readonly inputs: Inputs;
  readonly runtime: Runtime;
  readonly scratch: string;
  /** Aborts when the job is cancelled, but not when the time budget runs out. */
  readonly cancelled: AbortSignal;
}

export function repositoryName({ repo }: ActionContext['workflow']): string {
  return `${repo.owner}/${repo.repo}`;
}

export function runUrl(workflow: ActionContext['workflow']): string {
  return `${workflow.serverUrl}/${repositoryName(workflow)}/actions/runs/${workflow.runId}`;
}

export function createClient({ workflow, inputs, runtime, cancelled }: ActionContext): GitHubClient {
  const token = inputs['github-token'];
  if (!token) throw new UserError("github-token is empty. Leave it out to use the job's own token.");
  const { repo, apiUrl, graphqlUrl } = workflow;
  const { clock, log, deadline } = runtime;
  return new GitHubClient({ token, apiUrl, graphqlUrl, repo, clock, log, deadline, cancelled });
}
