import { readRules } from '../config/base-config.js';
import type { RuleSource } from '../config/rules.js';
import { describeCommits } from '../git/local.js';
import { estimateCost } from '../llm/cost.js';
import { ASSUMED_OUTPUT_TOKENS } from '../llm/token-budget.js';
import { PromptBuilder } from '../prompts/prompt-builder.js';
import { ruleRows } from '../report/rules-table.js';
import { loadChange } from '../review/change-set.js';
import { previewRequests } from '../review/preview.js';
import { sum } from '../util/collections.js';
import { count, displayPath, dollars, grouped, shorten } from '../util/text.js';
import { openRange } from './range.js';
import type { CommandContext, Terminal } from './terminal.js';

interface Plan {
  base: string;
  head: string;
  slots: number;
  rules: RuleSource[];
  files: { path: string; status: string; reason?: string }[];
  chunks: { files: string[]; diffChars: number; contextChars: number; tokens: number; maxTokens: number }[];
  /** Input tokens if the model asks for nothing and finds nothing. */
  tokens: number;
  /** Input tokens with every follow-up and many checks. */
  maxTokens: number;
  /** The same range in US dollars, or null when the model's price is unknown. */
  cost: number | null;
  maxCost: number | null;
}

export async function plan(context: CommandContext): Promise<void> {
  const { inputs, flags, terminal } = context;
  const result = await makePlan(context);
  if (flags.format === 'json') terminal.print(`${JSON.stringify(result, undefined, 2)}\n`);
  else printPlan(terminal, result);
  const budget = inputs['token-budget'];
  if (budget && result.tokens > budget)
    terminal.warn('That is over token-budget, so the review would be partial. Raise it, or exclude files.');
}

async function makePlan(context: CommandContext): Promise<Plan> {
  const { inputs, runtime } = context;
  const range = await openRange(context);
  const rules = await readRules(range, inputs);
  const change = await loadChange(range, rules, runtime.redactor);
  const prompts = new PromptBuilder(change.guidelines, change.files, await describeCommits(range), runtime.redactor);
  const slots = (inputs['api-keys']?.length ?? 1) * inputs['max-in-flight'];
  const options = { slots, maxCodeChars: inputs['max-chunk-chars'], verify: rules.verify };
  const chunks: Plan['chunks'] = [];
  const allRequests: number[] = [];
  for await (const { chunk, request, tokens, worstCase } of previewRequests(change, prompts, options)) {
    chunks.push({
      files: [...new Set(chunk.slices.map(({ file }) => file.path))],
      diffChars: request.diffChars,
      contextChars: request.contextChars,
      tokens,
      maxTokens: sum(worstCase, Number),
    });
    allRequests.push(...worstCase);
  }
  const costOf = (requests: number[]): Promise<number | null> =>
    estimateCost(
      inputs,
      requests.map((inputTokens) => ({ inputTokens, outputTokens: ASSUMED_OUTPUT_TOKENS })),
    );
  return {
    base: range.mergeBase,
    head: range.head,
    slots,
    rules: runtime.redactor.redactAll(rules.sources),
    files: change.files.map(({ path, leftOut }) => ({
      path,
      status: leftOut?.status ?? 'planned',
      reason: leftOut?.reason,
    })),
    chunks,
    tokens: sum(chunks, ({ tokens }) => tokens),
    maxTokens: sum(chunks, ({ maxTokens }) => maxTokens),
    cost: await costOf(chunks.map(({ tokens }) => tokens)),
    maxCost: await costOf(allRequests),
  };
}

function printPlan(terminal: Terminal, result: Plan): void {
  const { rules, files, chunks, slots, tokens, maxTokens, cost, maxCost } = result;
  terminal.table(ruleRows(rules));
  terminal.print('\n');
  const fileRows = files.map(({ path, status, reason }) => [
    status,
    `${displayPath(path)}${reason ? ` (${reason})` : ''}`,
  ]);
  if (files.length) terminal.table([['Status', 'File'], ...fileRows]);
  terminal.print('\n');
  const chunkRows = chunks.map((chunk, index) => [
    index + 1,
    chunk.diffChars,
    chunk.contextChars,
    chunk.tokens,
    shorten(chunk.files.map(displayPath).join(', '), 42),
  ]);
  if (chunks.length) terminal.table([['Chunk', 'Diff', 'Context', 'Tokens', 'Files'], ...chunkRows]);
  const planned = files.filter(({ status }) => status === 'planned').length;
  terminal.print(
    `\n${planned} of ${count(files.length, 'file')} in ${count(chunks.length, 'chunk')} for ${count(slots, 'slot')}.\n`,
  );
  terminal.paragraph(
    `About ${grouped(tokens)} to ${count(maxTokens, 'input token')}, depending on follow-ups and checks.`,
  );
  const price =
    cost === null || maxCost === null
      ? 'unknown. It needs --model, and --prices if the price table lacks that model'
      : `about ${dollars(cost)} to ${dollars(maxCost)}`;
  terminal.print(`Cost: ${price}.\n`);
}
