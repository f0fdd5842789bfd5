import type { context } from '@actions/github';
import type { Inputs } from '../config/schema.js';
import type { Runtime } from '../util/runtime.js';
import type { ActionsRunner, RunnerFolders } from './runner.js';
import type { Trigger } from './trigger.js';

/** Everything that the action's entry point has read or set up. */
export interface ActionContext {
  readonly runner: ActionsRunner;
  readonly workflow: Pick<typeof context, 'repo' | 'runId' | 'serverUrl' | 'apiUrl' | 'graphqlUrl'>;
  readonly folders: RunnerFolders;
  readonly inputs: Inputs;
  readonly trigger: Trigger;
  readonly runtime: Runtime;
  readonly scratch: string;
  /** Aborts when the job is cancelled, but not when the time budget runs out. */
  readonly cancelled: AbortSignal;
}
