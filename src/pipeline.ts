import { readRules } from './diff/base-rules.js';
import type { Range } from './diff/repository.js';
import type { History } from './history/history.js';
import { Memory } from './history/memory.js';
import { Chain } from './models/chain.js';
import { accountFor } from './report/accounts.js';
import type { Outcome } from './report/report.js';
import { review, type Task } from './review/review.js';
import { ruleFindings } from './review/rule-findings.js';
import { surveyChange } from './review/survey.js';
import type { Candidate } from './settings/candidates.js';
import type { Inputs } from './settings/schema.js';
import type { Runtime } from './support/runtime.js';

export interface Job extends Pick<Task, 'about' | 'onProgress' | 'onIdle'> {
  inputs: Inputs;
  candidates: Candidate[];
  range: Range;
  /** Called before the review and again after it, since people and other runs act meanwhile. */
  readHistory(): Promise<History>;
}

export async function runPipeline(job: Job, runtime: Runtime): Promise<Outcome> {
  const { inputs, candidates, range } = job;
  const rules = await readRules(range, inputs);
  const [survey, before] = await Promise.all([surveyChange(range, rules), job.readHistory()]);

  const memory = new Memory(survey, rules, candidates[0], before);
  const known = inputs.full ? new Set() : memory.known();
  const work = { pending: survey.reviewable.filter((file) => !known.has(file)), doubts: await memory.doubts() };

  const chain = new Chain({ ...runtime, candidates, limits: inputs });
  const task = { ...runtime, ...job, ...work, survey, rules, chain, maxChunkChars: inputs['max-chunk-chars'] };
  const reviewed = await review(task).finally(() => chain.close());
  const findings = [...(await ruleFindings(range, survey.files, inputs)), ...reviewed.findings];

  job.onIdle?.('history');
  const now = await job.readHistory();
  const accounts = accountFor(survey.files, reviewed.coverage, inputs.full ? new Set() : memory.known(now));
  const commits = { base: range.mergeBase, head: range.head };
  const ledger = await memory.settle(now, { ...accounts, ...commits, findings, rechecks: reviewed.rechecks });
  const progress = memory.progress(now, reviewed);
  return { ...accounts, ...commits, ledger, rules, progress, spending: chain.spending() };
}
