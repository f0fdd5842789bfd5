import type { Codebase } from '../context/codebase.js';
import { type Context, chooseContext } from '../context/context.js';
import { innerChanges } from '../context/symbol-queries.js';
import type { ChangedFile } from '../diff/changes.js';
import { lineSize } from '../diff/file-slice.js';
import type { DiffLine, Hunk } from '../diff/hunks.js';
import type { Anchor, Check, Finding } from '../findings/finding.js';
import type { LlmClient } from '../llm/client.js';
import type { PromptBuilder } from '../prompts/prompt-builder.js';
import { parseCheck } from '../prompts/replies.js';
import { sum } from '../util/collections.js';
import { digest } from '../util/hash.js';
import { squeeze } from '../util/text.js';
import { causesOf, hunksAround, withAnchor } from './check-evidence.js';

export type CheckTarget = Anchor & Pick<Finding, 'title' | 'body'>;

const CONTEXT_CHARS = 12_000;
// Ahead of reviews, so that no check is left for the end.
const PRIORITY = 1;
const SMALLER_TRIES = 3;

/** Gives a finding a second look, with the code around it. */
export class Checker {
  constructor(
    private readonly llm: LlmClient,
    private readonly codebase: Codebase,
    private readonly prompts: PromptBuilder,
    private readonly files: readonly ChangedFile[],
    private readonly maxChunkChars: number,
  ) {}

  /** A hash of the function around the anchor, of what its lines use and of what calls it. Moving any of it changes nothing. */
  async evidence(anchor: Anchor): Promise<string> {
    const { excerpts } = await this.#context(anchor, [], [], { usual: CONTEXT_CHARS, direct: true });
    const texts = excerpts.flatMap(({ lines }) => digest(lines.map(({ text }) => squeeze(text)).filter(Boolean), 10));
    return digest(texts.sort(), 10);
  }

  /** `needs` names what the review had asked to see. */
  async check(target: CheckTarget, needs: readonly string[] = []): Promise<Check> {
    let room = this.maxChunkChars;
    for (let tries = 1; ; tries++) {
      const file = this.files.find(({ path }) => path === target.path);
      const hunks = file ? hunksAround(file, target, room / 2) : [];
      const slices = file && hunks.length ? [{ file, hunks }] : causesOf(target, this.files, room / 2);
      const usual = Math.min(CONTEXT_CHARS, room - sum(slices, (slice) => sum(slice.hunks.flat(), lineSize)));
      const context = await this.#context(target, hunks, needs, { usual });
      const own = hunks.length ? context : withAnchor(context, target);
      const prompt = this.prompts.check(target, slices, own);
      const handles = { tooLarge: tries < SMALLER_TRIES };
      const answer = await this.llm.ask({ prompt, read: parseCheck, priority: PRIORITY, handles });
      if (answer.kind === 'answered') return answer.value;
      if (answer.kind !== 'too-large')
        return { result: 'unverified', reason: answer.kind === 'failed' ? answer.reason : answer.kind };
      room = Math.max(
        500,
        Math.min(prompt.user.length / 2, answer.maxChars - prompt.system.length - target.body.length - 500),
      );
    }
  }

  /** The anchored lines are looked into as if they had just been written. */
  #context(
    anchor: Anchor,
    hunks: Hunk[],
    needs: readonly string[],
    { usual, direct }: { usual: number; direct?: boolean },
  ): Promise<Context> {
    const { path, side, startLine } = anchor;
    const focus = anchor.code.map(
      (text, index): DiffLine => ({ sign: side === 'LEFT' ? '-' : '+', number: startLine + index, text }),
    );
    const file = this.files.find((other) => other.path === path);
    // Removed lines have no place in the head but among their neighbours.
    const [neighbours = []] = side === 'LEFT' && file ? hunksAround(file, anchor, CONTEXT_CHARS) : [];
    const place = side === 'LEFT' ? innerChanges([neighbours]) : [startLine];
    const subject = { file: { path }, hunks: hunks.length ? hunks : [focus], focus: { lines: focus, places: place } };
    return chooseContext(this.codebase, [subject], { usual, most: usual, exact: true, direct }, needs);
  }
}
