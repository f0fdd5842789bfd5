import { BrokenConfigError } from '../config/base-config.js';
import { readModels } from '../config/models.js';
import type { Settings } from '../pipeline.js';
import type { RunResult } from '../report/run-result.js';
import { duringNextRequest } from '../util/network.js';
import type { ActionContext } from './action-context.js';
import { repairsConfig } from './config-repair.js';
import type { GitHubHost } from './host.js';
import { ClosedPullRequest } from './pull-request.js';
import type { Trigger } from './trigger.js';

export interface Run extends ActionContext {
  readonly trigger: Trigger;
  readonly host: GitHubHost;
  /** Why GitHub gave this run no keys. */
  readonly noSecrets?: string;
}

export function settingsOf({ inputs, trigger, noSecrets }: Run): Settings {
  return {
    inputs: { ...inputs, full: inputs.full || trigger.comment?.command?.verb === 'full' },
    models: noSecrets ? [] : readModels(inputs),
    isPullRequestEvent: trigger.isPullRequestEvent,
    withoutReview: noSecrets,
  };
}

/** Returns nothing if the pull request was skipped. */
export async function runReview(run: Run): Promise<RunResult | undefined> {
  const { host, runner, inputs, runtime, noSecrets } = run;
  try {
    const settings = settingsOf(run);
    const [{ runPipeline }] = await Promise.all([duringNextRequest(() => import('../pipeline.js')), host.open()]);
    const result = await runPipeline(host, settings, runtime);
    if (noSecrets && result.files.some(({ reason }) => reason === noSecrets))
      runner.notice(`Not reviewed: ${noSecrets}.`);
    return result;
  } catch (error) {
    if (error instanceof ClosedPullRequest) throw error;
    if (error instanceof BrokenConfigError && (await repairsConfig((await host.open()).range, inputs))) {
      await host.setStatus({ state: 'success', description: 'This change only repairs the config file' });
      runner.skip("The base branch's config file is broken, and this pull request only repairs it.");
      return undefined;
    }
    await host.setErrorStatus();
    throw error;
  }
}
