import { readRules } from './diff/base-rules.js';
import type { Range } from './diff/repository.js';
import { earlierFindings, type History } from './history/history.js';
import { reconcile } from './history/ledger.js';
import { Memory } from './history/memory.js';
import { Places, pathsToRead } from './history/places.js';
import { Chain } from './models/chain.js';
import { accountFor } from './report/accounts.js';
import type { Outcome } from './report/report.js';
import type { Progress } from './review/coverage.js';
import type { About } from './review/prompts.js';
import { review } from './review/review.js';
import { ruleFindings } from './review/rule-findings.js';
import { surveyChange } from './review/survey.js';
import type { Candidate } from './settings/candidates.js';
import type { Inputs } from './settings/schema.js';
import type { Runtime } from './support/runtime.js';

export interface Job {
  inputs: Inputs;
  candidates: Candidate[];
  range: Range;
  about?: About;
  /** Called before the review and again after it, since people and other runs act meanwhile. */
  readHistory(): Promise<History>;
  onProgress?: Progress;
  /** Called when there is nothing to do but wait for the model. */
  onIdle?(): void;
}

export async function runPipeline(
  { inputs, candidates, range, about, readHistory, onProgress, onIdle }: Job,
  runtime: Runtime,
): Promise<Outcome> {
  const rules = await readRules(range, inputs);
  const [survey, before] = await Promise.all([surveyChange(range, rules), readHistory()]);
  const placesOf = async (found: readonly { path: string }[]): Promise<Places> =>
    new Places(survey.files, await survey.sources.linesOf(pathsToRead(found, survey.files)));

  const memory = new Memory(survey, rules, candidates[0]);
  const unchanged = memory.known(inputs.full ? undefined : before.state);
  const pending = survey.reviewable.filter((file) => !unchanged.has(file));
  const open = earlierFindings(before);
  const doubts = rules.verify ? memory.doubts(before.state, open, await placesOf(open)) : [];

  const chain = new Chain({ ...runtime, candidates, limits: inputs });
  const task = {
    ...runtime,
    survey,
    pending,
    doubts,
    about,
    rules,
    chain,
    maxChunkChars: inputs['max-chunk-chars'],
    onProgress,
    onIdle,
  };
  const reviewed = await review(task).finally(() => chain.close());

  const history = await readHistory();
  const known = new Set([...memory.known(before.state), ...memory.known(history.state)]);
  const { status, files, isConclusive } = accountFor(survey.files, reviewed.coverage, inputs.full ? unchanged : known);
  const earlier = earlierFindings({ ...history, state: history.state ?? before.state });
  const findings = [...(await ruleFindings(range, survey.files, inputs)), ...reviewed.findings];
  const places = await placesOf([...earlier, ...findings]);
  const ledger = reconcile({
    ...history,
    ...reviewed,
    ...rules,
    earlier,
    findings,
    places,
    isConclusive,
    head: range.head,
  });
  return {
    status,
    base: range.mergeBase,
    head: range.head,
    files,
    ledger,
    rules,
    spending: chain.spending(),
    progress: memory.progress(known, reviewed),
  };
}
