import { InFlightRequests } from '../chunking/in-flight-requests.js';
import { ChunkQueue } from '../chunking/queue.js';
import type { Rules } from '../config/rules.js';
import type { Inputs } from '../config/schema.js';
import type { ChangedFile } from '../diff/changes.js';
import { AnchorResolver } from '../findings/anchor-resolver.js';
import type { Check, Finding } from '../findings/finding.js';
import type { LlmClient } from '../llm/client.js';
import { type ChangeDescription, PromptBuilder } from '../prompts/prompt-builder.js';
import type { Runtime } from '../util/runtime.js';
import { count } from '../util/text.js';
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

/** An open finding from an earlier run, at the place where its lines now stand. */
export type RecheckTarget = CheckTarget & { id: string; evidenceHash?: string };

/** It has no `check` when the evidence is the same, or was not known before. */
export interface Recheck {
  evidence: string;
  check?: Check;
}

export interface ReviewWork {
  readonly change: ChangeSet;
  readonly description?: ChangeDescription;
  readonly rules: Rules;
  /** The files to review. */
  readonly files: readonly ChangedFile[];
  readonly rechecks: readonly RecheckTarget[];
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
  const { change, rules, files } = work;
  const { codebase, headFiles } = change;
  const { redactor, clock, log } = runtime;
  const maxCodeChars = inputs['max-chunk-chars'];
  const earlier = change.reviewable.length - files.length;
  log.info(
    `${files.length} of ${count(change.files.length, 'changed file')} to review${earlier ? `; ${earlier} reviewed earlier` : ''}.`,
  );

  const queue = new ChunkQueue(files, maxCodeChars);
  const inFlight = new InFlightRequests(clock);
  const askingBudget = new AskingBudget(llm, queue, inFlight, runtime);
  const prompts = new PromptBuilder(change.guidelines, change.files, work.description, redactor);
  const followUps = new FollowUpSender(llm, codebase, maxCodeChars);
  const checker = new Checker({ llm, codebase, prompts, followUps, askingBudget, maxCodeChars });
  const hasher = new EvidenceHasher(codebase);
  const collector = new FindingCollector({ checker, hasher, headFiles, redactor, rules });
  const anchors = new AnchorResolver(change.files, headFiles, redactor);
  const chunkReviewer = new ChunkReviewer({ llm, anchors, followUps, askingBudget });
  const requestBuilder = new RequestBuilder(codebase, prompts);
  const coverage = new Coverage(files, onProgress);
  const tasks = new TaskGroup();

  const rechecks = new Map<string, Recheck>();
  const recheck = async (target: RecheckTarget): Promise<void> => {
    const evidence = await hasher.hash(target);
    const changed = target.evidenceHash !== undefined && target.evidenceHash !== evidence;
    rechecks.set(target.id, { evidence, check: changed ? await checker.check(target, []) : undefined });
  };
  for (const target of work.rechecks) tasks.add(recheck(target));
  const dispatcher = new Dispatcher({
    queue,
    inFlight,
    llm,
    codebase,
    requestBuilder,
    chunkReviewer,
    collector,
    coverage,
    tasks,
    runtime,
    maxCodeChars,
  });
  await dispatcher.run().finally(() => codebase.index.stop());
  return { coverage, findings: collector.findings(), rechecks, lookups: followUps.lookups };
}
