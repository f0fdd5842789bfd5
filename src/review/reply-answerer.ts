import type { Inputs } from '../config/schema.js';
import type { ReconciledFinding } from '../findings/tracked-finding.js';
import type { LlmClient } from '../llm/client.js';
import type { LlmResult } from '../llm/llm-request.js';
import { parseStance, replyPrompt, type Stance, type ThreadMessage } from '../prompts/reply-prompt.js';
import { stanceSchema } from '../prompts/schemas.js';
import type { Runtime } from '../util/runtime.js';
import type { ChangeSet } from './change-set.js';
import { type CheckTarget, readCheckEvidence } from './check-evidence.js';
import { FollowUpSender, PRIORITY } from './follow-up.js';

export interface Reply {
  readonly entry: ReconciledFinding;
  readonly suggestion?: string;
  readonly messages: readonly ThreadMessage[];
  readonly change: ChangeSet;
  readonly language?: string;
}

const FOLLOW_UP_CHARS = 16_000;
const MAX_POINTER_CHARS = 8000;
const PERMALINK =
  /https?:\/\/[^\s/]+\/[^\s/]+\/[^\s/]+\/blob\/[^\s/]+\/([^\s?#)]+)(?:\?[\w=&]*)?(?:#L(\d+)(?:C\d+)?(?:-L(\d+))?)?/g;

/** Shows the model a finding, its thread and the code as it is now. The model may ask once for more. */
export async function answerReply(
  { entry, suggestion, messages, change, language }: Reply,
  llm: LlmClient,
  inputs: Inputs,
  { redactor }: Runtime,
): Promise<Stance | { failure: string }> {
  const { codebase, guidelines } = change;
  const maxCodeChars = inputs['max-chunk-chars'];
  try {
    const finding = await currentTarget(entry, change);
    const code = await readCheckEvidence(codebase, finding, maxCodeChars, pointersIn(messages));
    const question = { finding, suggestion, linesChanged: !entry.location?.intact, code, messages, language };
    const prompt = replyPrompt(question, guidelines, redactor);
    const first = await llm.ask({ prompt, read: parseStance, priority: PRIORITY.started });
    if (first.kind !== 'answered') return failure(first);
    const { answer, need } = first.value;
    if (answer && !need.length) return answer;

    const { result } = await new FollowUpSender(llm, codebase, maxCodeChars).send(
      { prompt, shown: code.shown, codeChars: code.size },
      {
        by: 'check',
        reply: { need },
        from: finding.path,
        allowance: FOLLOW_UP_CHARS,
        mayAsk: false,
        schema: stanceSchema,
        read: (text) => parseStance(text)?.answer,
        preferKey: first.key,
      },
    );
    return result.kind === 'answered' ? result.value : failure(result);
  } finally {
    codebase.index.stop();
  }
}

/** What people wrote, newest first, with each link to a file in the form `path:first-last`. */
function pointersIn(messages: readonly ThreadMessage[]): string {
  const texts = messages.filter(({ author }) => author).map(({ text }) => text);
  return texts
    .toReversed()
    .join('\n')
    .slice(0, MAX_POINTER_CHARS)
    .replace(PERMALINK, (_, path, first, last = first) => (first ? `${path}:${first}-${last} ` : `${path} `));
}

/** The finding on its own lines, or on those that have taken their place. */
async function currentTarget(entry: ReconciledFinding, { headFiles }: ChangeSet): Promise<CheckTarget> {
  const { tracked, location, editedLines } = entry;
  const text = { title: tracked.title, body: tracked.body, evidence: tracked.cites };
  if (location) return { ...location, ...text };
  const { path, startLine, line } = editedLines ?? { ...tracked, startLine: tracked.line };
  const code = (await headFiles.lines(path))?.slice(startLine - 1, line) ?? [];
  return { path, side: 'RIGHT', startLine, line, code, inDiff: false, ...text };
}

function failure(result: LlmResult<unknown>): { failure: string } {
  return { failure: result.kind === 'failed' ? result.reason : result.kind };
}
