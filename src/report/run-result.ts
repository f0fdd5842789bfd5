import type { Rules } from '../config/rules.js';
import type { Reconciliation } from '../history/reconcile.js';
import type { RunRecord, StoredState } from '../history/stored-state.js';
import type { RunUsage } from '../llm/client.js';
import type { FileReport } from '../review/file-statuses.js';
import type { LookupRecord } from '../review/follow-up.js';

/** What the pipeline hands to the host to publish. */
export interface RunResult {
  readonly rules: Rules;
  readonly record: RunRecord;
  readonly files: FileReport[];
  readonly findings: Reconciliation;
  readonly lookups: readonly LookupRecord[];
  readonly usage: RunUsage;
}

/** The state that a result leaves behind. */
export function stateOf({ record, findings }: RunResult, earlierRuns: string[] = []): StoredState {
  return {
    version: 2,
    ...record,
    findings: findings.entries.map(({ tracked }) => tracked),
    unposted: findings.unposted.map(({ tracked }) => tracked),
    earlierRuns,
  };
}
