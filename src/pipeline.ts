import { readRules } from './config/base-config.js';
import type { ModelConfig } from './config/models.js';
import type { Inputs } from './config/schema.js';
import { ruleFindings } from './findings/rule-findings.js';
import type { CommitRange } from './git/repository.js';
import type { History } from './history/history.js';
import { ReviewCache } from './history/review-cache.js';
import { LlmClient } from './llm/client.js';
import type { RunResult } from './report/report.js';
import { loadChange } from './review/change-set.js';
import { fileStatuses } from './review/file-statuses.js';
import { type ReviewWork, reviewChange } from './review/review-change.js';
import type { Runtime } from './util/runtime.js';

export interface PipelineJob extends Pick<ReviewWork, 'about' | 'onProgress' | 'onIdle'> {
  inputs: Inputs;
  candidates: ModelConfig[];
  range: CommitRange;
  /** Called before the review and again after it, since people and other runs act meanwhile. */
  readHistory(): Promise<History>;
}

export async function runPipeline(job: PipelineJob, runtime: Runtime): Promise<RunResult> {
  const { inputs, candidates, range } = job;
  const rules = await readRules(range, inputs);
  const [change, before] = await Promise.all([loadChange(range, rules), job.readHistory()]);

  const memory = new ReviewCache(change, rules, candidates[0], before);
  const known = inputs.full ? new Set() : memory.known();
  const work = {
    pending: change.reviewable.filter((file) => !known.has(file)),
    recheckTargets: await memory.recheckTargets(),
  };

  const llm = new LlmClient({ ...runtime, candidates, limits: inputs });
  const task = { ...runtime, ...job, ...work, change, rules, llm, maxChunkChars: inputs['max-chunk-chars'] };
  const reviewed = await reviewChange(task).finally(() => llm.close());
  const findings = [...(await ruleFindings(range, change.files, inputs)), ...reviewed.findings];

  job.onIdle?.('history');
  const now = await job.readHistory();
  const accounts = fileStatuses(change.files, reviewed.coverage, inputs.full ? new Set() : memory.known(now));
  const commits = { base: range.mergeBase, head: range.head };
  const reconciliation = await memory.settle(now, { ...accounts, ...commits, findings, rechecks: reviewed.rechecks });
  const progress = memory.progress(now, reviewed);
  return { ...accounts, ...commits, reconciliation, rules, progress, spending: llm.usage() };
}
