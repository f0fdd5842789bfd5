import type { Rules } from '../config/rules.js';
import type { Inputs } from '../config/schema.js';
import type { ChangedFile } from '../diff/changes.js';
import { AnchorResolver } from '../findings/anchor-resolver.js';
import type { Check, Finding } from '../findings/finding.js';
import type { LlmClient } from '../llm/client.js';
import { type ChangeDescription, PromptBuilder } from '../prompts/prompt-builder.js';
import type { Runtime } from '../util/runtime.js';
import { count } from '../util/text.js';
import type { ChangeSet } from './change-set.js';
import { Checker, type CheckTarget } from './checker.js';
import { Coverage, type ProgressListener } from './coverage.js';
import { Dispatcher } from './dispatcher.js';
import { FindingCollector } from './finding-collector.js';
import { RequestBuilder } from './request-builder.js';

/** An open finding from an earlier run, at the place where its lines now stand. */
export type RecheckTarget = CheckTarget & { id: string; evidence?: string };

/** A second look at a doubt. It has no `check` when the evidence is the same, or was not known before. */
export interface Recheck {
  evidence: string;
  check?: Check;
}

export interface ReviewWork {
  readonly change: ChangeSet;
  readonly description?: ChangeDescription;
  readonly rules: Rules;
  /** The files to review. */
  readonly files: ChangedFile[];
  readonly rechecks: RecheckTarget[];
}

export interface ReviewResult {
  coverage: Coverage;
  findings: Finding[];
  /** By the doubt's id. */
  rechecks: Map<string, Recheck>;
}

export async function reviewChange(
  work: ReviewWork,
  llm: LlmClient,
  inputs: Inputs,
  runtime: Runtime,
  onProgress: ProgressListener,
): Promise<ReviewResult> {
  const { change, rules, files: pending, rechecks: recheckTargets } = work;
  const { redactor } = runtime;
  const maxChunkChars = inputs['max-chunk-chars'];
  const coverage = new Coverage(pending, onProgress);
  const rechecks = new Map<string, Recheck>();
  const earlier = change.reviewable.length - pending.length;
  runtime.log.info(
    `${pending.length} of ${count(change.files.length, 'changed file')} to review${earlier ? `; ${earlier} reviewed earlier` : ''}.`,
  );
  if (!pending.length && !recheckTargets.length) return { coverage, findings: [], rechecks };

  const { files, headFiles } = change;
  const codebase = change.codebase();
  const prompts = new PromptBuilder(change.guidelines, files, work.description);
  const checker = new Checker(llm, codebase, prompts, files, maxChunkChars);
  const collector = new FindingCollector({
    anchors: new AnchorResolver(files, headFiles, redactor),
    checker,
    headFiles,
    redactor,
    rules,
  });
  const requestBuilder = new RequestBuilder(codebase, prompts, pending);
  const dispatcher = new Dispatcher(pending, { ...runtime, llm, maxChunkChars, requestBuilder, collector, coverage });

  const recheck = async (recheckTarget: RecheckTarget): Promise<void> => {
    const evidence = await checker.evidence(recheckTarget);
    const changed = recheckTarget.evidence !== undefined && recheckTarget.evidence !== evidence;
    rechecks.set(recheckTarget.id, { evidence, check: changed ? await checker.check(recheckTarget) : undefined });
  };
  for (const recheckTarget of recheckTargets) dispatcher.track(recheck(recheckTarget));
  await dispatcher.run();
  return { coverage, findings: collector.findings(), rechecks };
}
