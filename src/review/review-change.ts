import { InFlightRequests } from '../chunking/in-flight-requests.js';
import { ChunkQueue } from '../chunking/queue.js';
import type { Rules } from '../config/rules.js';
import type { Inputs } from '../config/schema.js';
import type { FileSlice } from '../diff/file-slice.js';
import { AnchorResolver } from '../findings/anchor-resolver.js';
import type { Finding } from '../findings/finding.js';
import type { Lesson } from '../findings/lessons.js';
import type { ReconciledFinding } from '../findings/tracked-finding.js';
import type { Recheck } from '../findings/updates.js';
import type { LlmClient } from '../llm/client.js';
import { type ChangeDescription, PromptBuilder } from '../prompts/prompt-builder.js';
import type { Runtime } from '../util/runtime.js';
import { AskingBudget } from './asking-budget.js';
import type { ChangeSet } from './change-set.js';
import type { CheckTarget } from './check-evidence.js';
import { Checker } from './checker.js';
import { ChunkReviewer } from './chunk-reviewer.js';
import { Coverage, type ProgressListener } from './coverage.js';
import { Dispatcher } from './dispatcher.js';
import { EvidenceHasher } from './evidence-hash.js';
import { FindingCollector } from './finding-collector.js';
import { FollowUpSender, type LookupRecord } from './follow-up.js';
import { RequestBuilder } from './request-builder.js';
import { TaskGroup } from './task-group.js';

/** A finding from an earlier run, at the place where its lines now stand. Without a hash, it is always checked. */
export type RecheckTarget = CheckTarget & { id: string; evidenceHash?: string };

export interface ReviewWork {
  readonly change: ChangeSet;
  readonly description?: ChangeDescription;
  readonly rules: Rules;
  /** What there is to review, at most one slice for each file. */
  readonly slices: readonly FileSlice[];
  readonly rechecks: readonly RecheckTarget[];
  /** The findings that are already on the pull request. */
  readonly earlier: readonly ReconciledFinding[];
  readonly lessons?: Promise<readonly Lesson[]>;
}

export interface ReviewResult {
  readonly coverage: Coverage;
  readonly findings: readonly Finding[];
  /** By the earlier finding's id. */
  readonly rechecks: ReadonlyMap<string, Recheck>;
  readonly lookups: readonly LookupRecord[];
}

export async function reviewChange(
  work: ReviewWork,
  llm: LlmClient,
  inputs: Inputs,
  runtime: Runtime,
  onProgress: ProgressListener,
): Promise<ReviewResult> {
  const { change, rules, slices, earlier } = work;
  const { codebase, headFiles } = change;
  const { redactor, clock } = runtime;
  const maxCodeChars = inputs['max-chunk-chars'];

  const queue = new ChunkQueue(slices, maxCodeChars);
  const inFlight = new InFlightRequests(clock);
  const askingBudget = new AskingBudget(llm, queue, inFlight, runtime);
  const prompts = new PromptBuilder(change.guidelines, change.files, work.description, redactor);
  const followUps = new FollowUpSender(llm, codebase, maxCodeChars);
  const checker = new Checker({ llm, codebase, prompts, followUps, askingBudget, maxCodeChars });
  const hasher = new EvidenceHasher(codebase);
  const lessons = Promise.resolve(work.lessons ?? []).then((all) => all.filter(({ path }) => !change.filter(path)));
  const collector = new FindingCollector({ checker, hasher, headFiles, redactor, rules, earlier, lessons });
  const anchors = new AnchorResolver(change.files, headFiles, redactor);
  const chunkReviewer = new ChunkReviewer({ llm, anchors, followUps, askingBudget });
  const requestBuilder = new RequestBuilder(codebase, prompts);
  const coverage = new Coverage(slices, onProgress);
  const tasks = new TaskGroup();

  const rechecks = new Map<string, Recheck>();
  const recheck = async (target: RecheckTarget): Promise<void> => {
    const evidenceHash = await hasher.hash(target);
    const check = target.evidenceHash === evidenceHash ? undefined : await checker.check(target);
    rechecks.set(target.id, { evidenceHash, check });
  };
  for (const target of work.rechecks) tasks.add(recheck(target));
  const dispatcher = new Dispatcher({
    queue,
    inFlight,
    llm,
    askingBudget,
    requestBuilder,
    chunkReviewer,
    collector,
    coverage,
    tasks,
    runtime,
    maxCodeChars,
    // The index is built while the model reads, so that it is ready when the model asks.
    onWaiting: () => codebase.index.build('all'),
  });
  await dispatcher.run().finally(() => codebase.index.stop());
  return { coverage, findings: collector.findings(), rechecks, lookups: followUps.lookups };
}
