import { readRules } from '../config/base-config.js';
import type { Inputs } from '../config/schema.js';
import { listChanges } from '../diff/changes.js';
import type { CommitRange } from '../git/repository.js';
import type { RunResult } from '../report/report.js';
import type { FileReport } from '../review/file-statuses.js';

export const NO_SECRETS = {
  fork: 'GitHub gives a pull request from a fork no secrets. A maintainer can review it by a manual run or a /diffpool review comment',
  Dependabot: 'GitHub gives Dependabot only its own secrets. Add the keys as a Dependabot secret too',
};

/** A run that GitHub gave no keys. It is skipped, unless a gate depends on it: then it must not pass. */
export async function keylessOutcome(range: CommitRange, inputs: Inputs, reason: string): Promise<RunResult> {
  const rules = await readRules(range, inputs);
  const unreviewed = rules.failOn === 'none' ? 'skipped' : 'failed';
  const files = (await listChanges(range, rules)).files.map(
    ({ path, leftOut }): FileReport => ({
      path,
      ...(leftOut?.status === 'skipped' ? leftOut : { status: unreviewed, reason }),
    }),
  );
  return {
    status: files.some(({ status }) => status === 'failed') ? 'unavailable' : 'skipped',
    ...{ base: range.mergeBase, head: range.head, files, rules },
    reconciliation: { entries: [], unposted: [] },
    spending: { keys: [], timeline: [], fallbacks: [], usage: { inputTokens: 0, outputTokens: 0, byModel: {} } },
    progress: { reviewed: [] },
  };
}
