import { readRules } from './config/base-config.js';
import type { ModelConfig } from './config/models.js';
import type { Inputs } from './config/schema.js';
import { ruleFindings } from './findings/rule-findings.js';
import { reconcile } from './history/reconcile.js';
import { ReviewCache } from './history/review-cache.js';
import type { Host } from './host.js';
import { LlmClient } from './llm/client.js';
import type { RunResult } from './report/run-result.js';
import { loadChange } from './review/change-set.js';
import { fileStatuses } from './review/file-statuses.js';
import { reviewChange } from './review/review-change.js';
import type { Runtime } from './util/runtime.js';

export interface Settings {
  readonly inputs: Inputs;
  /** In the order in which they are tried. */
  readonly models: ModelConfig[];
}

/** Reviews the host's change and publishes the result there. */
export async function runPipeline(host: Host, settings: Settings, runtime: Runtime): Promise<RunResult> {
  const { inputs, models } = settings;
  const { range, description } = await host.open();
  const rules = await readRules(range, inputs);
  const [change, before] = await Promise.all([loadChange(range, rules, runtime.redactor), host.readHistory()]);

  const cache = new ReviewCache(change, rules, models[0], before, inputs.full);
  const work = { change, description, rules, files: cache.unreviewed(), rechecks: await cache.rechecks() };

  const llm = new LlmClient(models, inputs, runtime);
  const review = await reviewChange(work, llm, inputs, runtime, host.onProgress).finally(() => llm.close());
  const found = [...(await ruleFindings(range, change.files, inputs)), ...review.findings];

  // People and other runs may have acted during the review.
  const latest = await host.readHistory();
  const statuses = fileStatuses(change.files, review.coverage, cache.reviewed(latest));
  const findings = await reconcile({ head: range.head, change, rules, before, latest, found, review, statuses });

  const progress = cache.progress(latest, review);
  const result = { range, rules, statuses, findings, progress, lookups: review.lookups, usage: llm.usage() };
  await host.publish(result);
  return result;
}
