// Runs to which GitHub passes no secrets, and which therefore have no API keys.

import { readRules } from '../config/base-config.js';
import type { Inputs } from '../config/schema.js';
import { listChanges } from '../diff/changes.js';
import type { CommitRange } from '../git/repository.js';
import { UsageLedger } from '../llm/usage.js';
import type { RunResult } from '../report/run-result.js';
import type { FileReport } from '../review/file-statuses.js';
import type { Trigger } from './trigger.js';

const REASONS = {
  fork: 'GitHub does not pass secrets to a pull request from a fork. A maintainer can review it with a manual run or a /diffpool review comment',
  Dependabot: 'GitHub passes only Dependabot secrets to a Dependabot run. Add the keys as a Dependabot secret too',
};

/** Why this run has no keys, if GitHub is the cause. */
export function noSecretsReason({ withoutSecrets }: Trigger, inputs: Inputs): string | undefined {
  return withoutSecrets && !inputs['api-keys'] ? REASONS[withoutSecrets] : undefined;
}

/** The files are skipped. If `fail-on` is set they fail instead, so that an unreviewed change cannot pass the gate. */
export async function resultWithoutSecrets(range: CommitRange, inputs: Inputs, reason: string): Promise<RunResult> {
  const rules = await readRules(range, inputs);
  const unreviewed = rules.failOn === 'none' ? 'skipped' : 'failed';
  const files = (await listChanges(range, rules)).files.map(
    ({ path, leftOut }): FileReport => ({
      path,
      ...(leftOut?.status === 'skipped' ? leftOut : { status: unreviewed, reason }),
    }),
  );
  const status = files.some((file) => file.status === 'failed') ? 'unavailable' : 'skipped';
  return {
    range,
    rules,
    statuses: { status, files },
    findings: { entries: [], unposted: [] },
    progress: { reviewed: [] },
    lookups: [],
    usage: { keys: [], timeline: [], fallbacks: [], usage: new UsageLedger().summary() },
  };
}
