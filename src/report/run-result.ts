import type { Rules } from '../config/rules.js';
import type { CommitRange } from '../git/repository.js';
import type { Reconciliation } from '../history/reconcile.js';
import type { ReviewProgress } from '../history/stored-state.js';
import type { RunUsage } from '../llm/client.js';
import type { FileStatuses } from '../review/file-statuses.js';
import type { LookupRecord } from '../review/follow-up.js';

/** What the pipeline hands to the host to publish. */
export interface RunResult {
  readonly range: Pick<CommitRange, 'mergeBase' | 'head'>;
  readonly rules: Rules;
  readonly statuses: Pick<FileStatuses, 'status' | 'files'>;
  readonly findings: Reconciliation;
  readonly progress: ReviewProgress;
  readonly lookups: readonly LookupRecord[];
  readonly usage: RunUsage;
}
