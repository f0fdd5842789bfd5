import { readRules } from '../config/base-config.js';
import { describeCommits, openLocalRange } from '../git/local.js';
import { estimatePromptTokens } from '../llm/tokens.js';
import { loadChange } from '../review/change-set.js';
import { previewRequests } from '../review/preview.js';
import { sum } from '../util/collections.js';
import { UserError } from '../util/errors.js';
import { count, displayPath, shorten } from '../util/text.js';
import type { CommandContext } from './terminal.js';

interface PlannedChunk {
  files: string[];
  diffChars: number;
  contextChars: number;
  tokens: number;
}

export async function plan({ inputs, flags, terminal, scratch, folder }: CommandContext): Promise<void> {
  if (flags.format !== 'text' && flags.format !== 'json')
    throw new UserError('--format must be text or json for plan.');
  const range = await openLocalRange(folder, flags, scratch);
  const change = await loadChange(range, await readRules(range, inputs), terminal.redactor);
  const slots = (inputs['api-keys']?.length ?? 1) * inputs['max-in-flight'];
  const chunks: PlannedChunk[] = [];
  for await (const { chunk, request } of previewRequests(
    change,
    await describeCommits(range),
    slots,
    inputs['max-chunk-chars'],
  )) {
    const files = [...new Set(chunk.slices.map(({ file }) => file.path))];
    chunks.push({
      files,
      diffChars: request.size - request.context.size,
      contextChars: request.context.size,
      tokens: estimatePromptTokens(request.prompt),
    });
  }
  const files = change.files.map(({ path, leftOut }) => ({
    path,
    status: leftOut?.status ?? 'planned',
    reason: leftOut?.reason,
  }));
  const tokens = sum(chunks, (chunk) => chunk.tokens);
  if (flags.format === 'json')
    return terminal.print(
      `${JSON.stringify({ base: range.mergeBase, head: range.head, slots, files, chunks, tokens }, undefined, 2)}\n`,
    );

  if (files.length)
    terminal.table([
      ['Status', 'File'],
      ...files.map(({ path, status, reason }) => [status, `${displayPath(path)}${reason ? ` (${reason})` : ''}`]),
    ]);
  terminal.print('\n');
  const rows = chunks.map((chunk, index) => [
    index + 1,
    chunk.diffChars,
    chunk.contextChars,
    chunk.tokens,
    shorten(chunk.files.map(displayPath).join(', '), 80),
  ]);
  if (rows.length) terminal.table([['Chunk', 'Diff', 'Context', 'Tokens', 'Files'], ...rows]);
  terminal.print(
    `\n${change.reviewable.length} of ${count(files.length, 'file')} in ${count(chunks.length, 'chunk')} for ${count(slots, 'slot')}: about ${count(tokens, 'input token')}, before checks.\n`,
  );
  if (inputs['token-budget'] && tokens > inputs['token-budget'])
    terminal.warn('That is over token-budget, so the review would be partial. Raise it, or exclude files.');
}
