import { createInterface } from 'node:readline/promises';
import { MIN_CHUNK_CHARS } from '../chunking/sizing.js';
import type { ModelConfig } from '../config/models.js';
import type { LlmFailure } from '../llm/failures.js';
import { estimatePromptTokens } from '../llm/tokens.js';
import { sleep } from '../util/clock.js';
import { least, quantile, sum } from '../util/collections.js';
import { UserError } from '../util/errors.js';
import { count } from '../util/text.js';
import { requireModels } from './models.js';
import { type Probe, probe, probePrompt } from './probe.js';
import type { CommandContext } from './terminal.js';

interface Setting {
  keys: number;
  concurrency: number;
}

interface Row extends Setting {
  success: number;
  probes: Probe[];
  wallMs: number;
}

const REQUESTS_PER_SLOT = 2;
const MIN_SUCCESS_RATE = 0.95;
const DEFAULT_WAIT_MS = 5000;

/** Only a refused parameter is retried, since a retry of anything else would hide what is being measured. */
function stopsAt({ kind }: LlmFailure): boolean {
  return !['parameter', 'rejected', 'output-cap', 'low-credit'].includes(kind);
}

/** 1, 2, 4 and so on, ending with `max`. */
function doublings(max: number): number[] {
  return [...Array.from({ length: Math.ceil(Math.log2(max)) }, (_, power) => 2 ** power), max];
}

/** Sweeps concurrency and key count against the first model, with requests the size of a small chunk. */
export async function bench(context: CommandContext): Promise<void> {
  const { inputs, flags, terminal, runtime } = context;
  const [config] = requireModels(inputs) as [ModelConfig];
  const levels = flags.concurrency?.toSorted((a, b) => a - b) ?? doublings(inputs['max-in-flight']);
  const settings = doublings(config.keys.length).flatMap((keys) =>
    levels.map((concurrency) => ({ keys, concurrency })),
  );
  const requests = sum(settings, ({ keys, concurrency }) => keys * concurrency * REQUESTS_PER_SLOT);
  const tokens = requests * estimatePromptTokens(probePrompt(MIN_CHUNK_CHARS));
  terminal.info(
    `This sends up to ${count(requests, 'request')} to ${config.model}: about ${count(tokens, 'input token')}, plus what the model writes.`,
  );
  if (inputs['token-budget'] && tokens > inputs['token-budget'])
    throw new UserError('That is over token-budget. Raise it, or try fewer levels with --concurrency.');
  if (!flags.yes && !(await confirmed())) throw new UserError('Nothing was sent. Add --yes to confirm.');

  const rows: Row[] = [];
  for (const setting of settings) {
    // Once a level fails, a higher one would only spend more.
    if (runtime.signal.aborted || rows.some((row) => row.keys === setting.keys && row.success < MIN_SUCCESS_RATE))
      continue;
    const waits =
      rows
        .at(-1)
        ?.probes.map(({ failure }) => failure?.waitMs ?? (failure?.kind === 'rate-limit' ? DEFAULT_WAIT_MS : 0)) ?? [];
    await sleep(runtime.clock, Math.max(0, ...waits), runtime.signal);
    const row = await measure(
      context,
      config,
      setting,
      sum(rows, ({ probes }) => probes.length),
    );
    if (!runtime.signal.aborted) rows.push(row);
  }
  report(context, rows);
}

async function confirmed(): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await prompt.question('Continue? [y/N] ').catch(() => '');
  prompt.close();
  return /^y/i.test(answer.trim());
}

async function measure(
  { inputs, runtime }: CommandContext,
  config: ModelConfig,
  setting: Setting,
  serial: number,
): Promise<Row> {
  const probes: Probe[] = [];
  const start = runtime.clock.now();
  let sent = serial;
  const slot = async (key: string): Promise<void> => {
    // Nothing more is sent once the provider has asked for a wait.
    for (
      let turn = 0;
      turn < REQUESTS_PER_SLOT && !probes.some(({ failure }) => failure?.kind === 'rate-limit' || failure?.waitMs);
      turn++
    ) {
      const prompt = probePrompt(MIN_CHUNK_CHARS, sent++);
      probes.push(await probe({ config, key, prompt, stopsAt, params: probes.at(-1)?.params }, inputs, runtime));
    }
  };
  await Promise.all(
    config.keys.slice(0, setting.keys).flatMap((key) => Array.from({ length: setting.concurrency }, () => slot(key))),
  );
  return {
    ...setting,
    probes,
    success: probes.filter(({ failure }) => !failure).length / probes.length,
    wallMs: runtime.clock.now() - start,
  };
}

function report({ terminal }: CommandContext, rows: readonly Row[]): void {
  const cells = rows.map(({ keys, concurrency, success, probes, wallMs }) => {
    const times = probes.filter(({ failure }) => !failure).map(({ ms }) => Math.round(ms));
    const refused = probes.filter(({ failure }) => failure?.kind === 'rate-limit').length;
    return [
      keys,
      concurrency,
      probes.length,
      Math.round(success * 100),
      quantile(times, 0.5),
      quantile(times, 0.95),
      refused,
      Math.round(wallMs),
    ];
  });
  terminal.table([
    ['Keys', 'In flight a key', 'Requests', 'Success %', 'P50 ms', 'P95 ms', '429s', 'Wall ms'],
    ...cells,
  ]);
  const best = least(
    rows.filter(({ success }) => success >= MIN_SUCCESS_RATE),
    ({ keys, concurrency }) => -keys * concurrency,
  );
  const reason = rows[0]?.probes.find(({ failure }) => failure)?.failure?.reason ?? 'it was stopped';
  if (!best) throw new UserError(`No setting kept 95% success: ${reason}. Run "diffpool doctor".`);
  terminal.print('\n');
  terminal.paragraph(
    `Recommended: max-in-flight ${best.concurrency} with ${count(best.keys, 'key')}, the highest setting that kept 95% success.`,
  );
}
