import type { Codebase } from '../context/codebase.js';
import type { Check } from '../findings/finding.js';
import type { LlmClient } from '../llm/client.js';
import { promptChars } from '../llm/conversation.js';
import type { LlmResult } from '../llm/llm-request.js';
import type { Comparisons, PromptBuilder } from '../prompts/prompt-builder.js';
import { type CheckReply, parseCheck } from '../prompts/replies.js';
import { checkSchema } from '../prompts/schemas.js';
import type { AskingBudget } from './asking-budget.js';
import { type CheckTarget, readCheckEvidence } from './check-evidence.js';
import { type Conversation, type FollowUpSender, PRIORITY } from './follow-up.js';

export interface CheckerDeps {
  llm: LlmClient;
  codebase: Codebase;
  prompts: PromptBuilder;
  followUps: FollowUpSender;
  askingBudget: AskingBudget;
  maxCodeChars: number;
}

const FOLLOW_UP_CHARS = 8000;
const TRIES_WHEN_TOO_LARGE = 3;
const MIN_CODE_CHARS = 500;

/** Asks the model whether a finding is true, how severe it is, and whether it repeats another. */
export class Checker {
  constructor(private readonly deps: CheckerDeps) {}

  async check(target: CheckTarget, related: Comparisons = { findings: [], lessons: [] }): Promise<Check> {
    const check = await this.#ask(target, related);
    return check.result === 'unverified' ? check : { ...check, comparedWith: related.findings.map(({ id }) => id) };
  }

  async #ask(target: CheckTarget, related: Comparisons): Promise<Check> {
    const { followUps, askingBudget } = this.deps;
    try {
      const { conversation, result, mayAsk } = await this.#askFirst(target, related);
      if (result.kind !== 'answered') return unverified(result);
      const { check, need } = result.value;
      if (check && !(mayAsk && need.length)) return check;

      const { result: second } = await followUps.send(conversation, {
        by: 'check',
        reply: { need },
        from: target.path,
        allowance: FOLLOW_UP_CHARS,
        mayAsk: false,
        schema: checkSchema,
        read: (text) => parseCheck(text)?.check,
        preferKey: result.key,
      });
      if (second.kind === 'answered') return second.value;
      // A first answer that wanted more code is not firm enough to hold a finding back.
      return check?.result === 'confirmed' ? check : unverified(second);
    } finally {
      askingBudget.release(target);
    }
  }

  async #askFirst(
    target: CheckTarget,
    related: Comparisons,
  ): Promise<{ conversation: Conversation; result: LlmResult<CheckReply>; mayAsk: boolean }> {
    const { llm, codebase, prompts, askingBudget } = this.deps;
    let room = this.deps.maxCodeChars;
    for (let tries = 1; ; tries++) {
      const evidence = await readCheckEvidence(codebase, target, room);
      const asking = prompts.check(target, evidence, related, true);
      const mayAsk = askingBudget.reserve(target, promptChars(asking), FOLLOW_UP_CHARS);
      const prompt = mayAsk ? asking : prompts.check(target, evidence, related, false);
      const read = (text: string): CheckReply | undefined => {
        const reply = parseCheck(text);
        return mayAsk || reply?.check ? reply : undefined;
      };
      const result = await llm.ask({
        prompt,
        read,
        priority: PRIORITY.started,
        handles: { tooLarge: tries < TRIES_WHEN_TOO_LARGE },
      });
      if (result.kind !== 'too-large')
        return { conversation: { prompt, shown: evidence.shown, codeChars: evidence.size }, result, mayAsk };
      const framingChars = promptChars(prompt) - evidence.size;
      room = Math.max(MIN_CODE_CHARS, Math.min(evidence.size / 2, result.maxChars - framingChars));
    }
  }
}

function unverified(result: LlmResult<unknown>): Check {
  return { result: 'unverified', reason: result.kind === 'failed' ? result.reason : result.kind };
}
