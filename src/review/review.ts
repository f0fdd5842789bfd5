import type { ChangedFile } from '../diff/changes.js';
import type { Chain } from '../models/chain.js';
import type { Rules } from '../settings/rules.js';
import type { Runtime } from '../support/runtime.js';
import { count } from '../support/text.js';
import { Anchors } from './anchors.js';
import { Checker, type Suspect } from './checker.js';
import { Composer } from './composer.js';
import { Coverage, type Progress } from './coverage.js';
import { Dispatcher } from './dispatcher.js';
import type { Check, Finding } from './finding.js';
import { Intake } from './intake.js';
import { type About, Prompts } from './prompts.js';
import type { Survey } from './survey.js';

/** An open finding from an earlier run, at the place where its lines now stand. */
export type Doubt = Suspect & { id: string; evidence?: string };

/** A second look at a doubt. It has no `check` when the evidence is the same, or was not known before. */
export interface Recheck {
  evidence: string;
  check?: Check;
}

export interface Task extends Runtime {
  survey: Survey;
  /** The files to review. */
  pending: ChangedFile[];
  doubts: Doubt[];
  about?: About;
  rules: Rules;
  chain: Chain;
  maxChunkChars: number;
  onProgress?: Progress;
  /** Called when there is nothing to do but wait. */
  onIdle?(on: 'model' | 'history'): void;
}

export interface Review {
  coverage: Coverage;
  findings: Finding[];
  /** By the doubt's id. */
  rechecks: Map<string, Recheck>;
}

export async function review(task: Task): Promise<Review> {
  const { survey, pending, doubts, chain, redactor, rules, maxChunkChars } = task;
  const coverage = new Coverage(pending, task.onProgress);
  const rechecks = new Map<string, Recheck>();
  const earlier = survey.reviewable.length - pending.length;
  task.log.info(
    `${pending.length} of ${count(survey.files.length, 'changed file')} to review${earlier ? `; ${earlier} reviewed earlier` : ''}.`,
  );
  if (!pending.length && !doubts.length) return { coverage, findings: [], rechecks };

  const { files, sources } = survey;
  const codebase = survey.codebase();
  const prompts = new Prompts(survey.houseRules, files, task.about);
  const checker = new Checker(chain, codebase, prompts, files, maxChunkChars);
  const intake = new Intake({ anchors: new Anchors(files, sources, redactor), checker, sources, redactor, rules });
  const composer = new Composer(codebase, prompts, pending);
  const dispatcher = new Dispatcher(pending, { ...task, composer, intake, coverage });

  const recheck = async (doubt: Doubt): Promise<void> => {
    const evidence = await checker.evidence(doubt);
    const changed = doubt.evidence !== undefined && doubt.evidence !== evidence;
    rechecks.set(doubt.id, { evidence, check: changed ? await checker.check(doubt) : undefined });
  };
  for (const doubt of doubts) dispatcher.track(recheck(doubt));
  await dispatcher.run();
  return { coverage, findings: intake.findings(), rechecks };
}
