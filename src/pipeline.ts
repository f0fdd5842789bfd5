import { readRules } from './config/base-config.js';
import type { ModelConfig } from './config/models.js';
import type { Inputs } from './config/schema.js';
import { ruleFindings } from './findings/rule-findings.js';
import { chooseGate } from './history/gate-settings.js';
import { loadEarlierFindings } from './history/history.js';
import { reconcile } from './history/reconcile.js';
import { ReviewCache } from './history/review-cache.js';
import { isFinished, type RunRecord } from './history/stored-state.js';
import type { Host } from './host.js';
import { LlmClient } from './llm/client.js';
import { totalCost } from './llm/cost.js';
import type { RunResult } from './report/run-result.js';
import { loadChange, prefetchChange } from './review/change-set.js';
import { fileStatuses } from './review/file-statuses.js';
import { reviewChange } from './review/review-change.js';
import { isCancelled, type Runtime } from './util/runtime.js';
import { count } from './util/text.js';

export interface Settings {
  readonly inputs: Inputs;
  /** In the order in which they are tried. */
  readonly models: ModelConfig[];
  /** False for a command or a manual run, which may take `fail-on` from the stored state. */
  readonly isPullRequestEvent?: boolean;
  /** When set, no model is asked, and this says why. The run only publishes what is known. */
  readonly withoutReview?: string;
}

/** Reviews the host's change and publishes the result there. */
export async function runPipeline(host: Host, settings: Settings, runtime: Runtime): Promise<RunResult> {
  const { inputs, models, withoutReview, isPullRequestEvent = false } = settings;
  const { range, description, lessons } = await host.open();
  const { head, mergeBase: base } = range;
  prefetchChange(range);
  const rules = await readRules(range, inputs);
  const [change, before] = await Promise.all([loadChange(range, rules, runtime.redactor), host.readHistory()]);

  const { entries: earlier } = await loadEarlierFindings(before, change, rules);
  const cache = new ReviewCache(change, rules, models[0], before, earlier, inputs.full);
  const slices = withoutReview ? [] : cache.unreviewed();
  const rechecks = withoutReview ? [] : cache.rechecks();
  if (slices.length || rechecks.length) host.onReviewStart?.();
  if (!withoutReview) runtime.log.info(describeWork(slices.length, change.reviewable.length, change.files.length));

  const llm = new LlmClient(models, inputs, runtime);
  const work = { change, description, rules, slices, rechecks, earlier, lessons: rules.learn ? lessons : undefined };
  const reviewing = reviewChange(work, llm, inputs, runtime, host.onProgress);
  // People and other runs may have acted during the review, so the history is read again after it.
  const latest = await reviewing.then(() => host.readHistory()).finally(() => llm.close());
  const review = await reviewing;
  const state = latest.state ?? before.state;
  // A run that could not do its work never replaces a finished review of the same change.
  const finished = (withoutReview || isCancelled(runtime)) && isFinished(state, head, base) ? state : undefined;
  const failOnIncomplete = inputs['fail-on-incomplete'];
  const wasBlocked = async (): Promise<boolean> => (await host.wasBlocked?.()) ?? false;
  const { gate, failOn } =
    finished ?? (await chooseGate({ rules, failOnIncomplete, isPullRequestEvent, state, wasBlocked }));

  const statuses = fileStatuses(change.files, review.coverage, {
    known: finished ? new Set(change.reviewable) : cache.reviewed(latest),
    // An unreviewed change must not pass a gate. Without a gate, it is no failure that a fork's run has no keys.
    notRun: withoutReview ? { reason: withoutReview, fails: models.length > 0 || gate.failOn !== 'none' } : undefined,
  });
  const readAgain = slices.filter(({ file }) => review.coverage.isReviewed(file) && !cache.isResumed(file));
  const readPaths = new Set(readAgain.map(({ file }) => file.path));
  const findings = await reconcile({
    head,
    change,
    rules,
    history: { ...latest, state },
    found: [...(await ruleFindings(range, change.files, inputs)), ...review.findings],
    rechecks: review.rechecks,
    isConclusive: (path) => !finished && statuses.isConclusive(path),
    isReadAgain: (path) => readPaths.has(path) || readPaths.size === change.reviewable.length,
  });

  const usage = llm.usage();
  const { reviewed, partial, checked } = finished ?? cache.progress(latest, review);
  const record: RunRecord = {
    head,
    base,
    status: statuses.status,
    failedFiles: statuses.files.filter(({ status }) => status === 'failed').length,
    gate,
    failOn,
    cost: totalCost([state ? (state.cost ?? undefined) : 0, usage.usage.cost ?? undefined]),
    reviewed,
    partial,
    checked: withoutReview ? state?.checked : checked,
  };
  const result = { rules, record, files: statuses.files, findings, lookups: review.lookups, usage };
  await host.publish(result);
  return result;
}

function describeWork(toReview: number, reviewable: number, changed: number): string {
  const earlier = reviewable > toReview ? `; ${reviewable - toReview} reviewed earlier` : '';
  return `${toReview} of ${count(changed, 'changed file')} to review${earlier}.`;
}
