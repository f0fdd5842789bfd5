// Measures the review on known defects. See docs/context.md.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { inputsFromEnvironment } from '../src/cli/arguments.js';
import { requireModels } from '../src/cli/models.js';
import { Terminal } from '../src/cli/terminal.js';
import { readRules } from '../src/config/base-config.js';
import { readInputs } from '../src/config/inputs.js';
import type { Inputs } from '../src/config/schema.js';
import { openLocalRange } from '../src/git/local.js';
import type { CommitRange } from '../src/git/repository.js';
import { NO_HISTORY } from '../src/history/history.js';
import { estimatePromptTokens } from '../src/llm/tokens.js';
import { runPipeline } from '../src/pipeline.js';
import { loadChange } from '../src/review/change-set.js';
import { previewRequests } from '../src/review/preview.js';
import { quantile, sum } from '../src/util/collections.js';
import { explain, UserError } from '../src/util/errors.js';
import { Redactor } from '../src/util/redactor.js';
import { type Runtime, withRuntime } from '../src/util/runtime.js';

const span = z.object({ path: z.string(), start: z.int(), end: z.int() });
const defect = span.extend({ evidence: z.array(span.extend({ in_diff: z.boolean() })) });
const caseSchema = z.object({
  id: z.string(),
  repo: z.string(),
  base: z.string(),
  head: z.string(),
  defects: z.array(defect),
});

type Span = z.output<typeof span>;
type Case = z.output<typeof caseSchema>;

// A span counts as shown when this share of its non-blank lines is.
const SHOWN_SHARE = 0.8;
const LINE_TOLERANCE = 3;
const USAGE = 'Usage: npm run eval -- CASES.json REPOSITORIES [--prompts]';

function repositoryOf(root: string, { repo }: Case): string {
  const flat = repo.replace('/', '+');
  const found = [join(flat, 'repo'), flat, repo, repo.replace(/.*\//, '')]
    .map((name) => join(root, name))
    .find(existsSync);
  if (!found) throw new UserError(`${root} has no clone of ${repo}. Clone it to ${join(root, repo)}.`);
  return found;
}

/** Reads the prompt itself, so that the figure is about what a model would get. */
function shows(prompt: string, folder: string, head: string, { path, start, end }: Span): boolean {
  const section = prompt.split(/^##+ /m).filter((text) => text.startsWith(`${path} (`) || text.startsWith(`${path}\n`));
  const numbers = new Set([...section.join('\n').matchAll(/^(\d+)(?: [+ ] |$)/gm)].map((match) => Number(match[1])));
  const lines = execFileSync('git', ['show', `${head}:${path}`], {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  }).split('\n');
  const wanted = lines.flatMap((text, index) => (index + 1 >= start && index < end && text.trim() ? [index + 1] : []));
  return wanted.filter((number) => numbers.has(number)).length >= SHOWN_SHARE * wanted.length;
}

async function measureEvidence(
  test: Case,
  folder: string,
  range: CommitRange,
  inputs: Inputs,
  print: (text: string) => void,
): Promise<Record<string, number>> {
  const change = await loadChange(range, await readRules(range, inputs), new Redactor());
  const prompts = [];
  for await (const { request } of previewRequests(
    change,
    undefined,
    inputs['max-in-flight'],
    inputs['max-chunk-chars'],
  ))
    prompts.push(request.prompt);
  for (const { user } of prompts) print(`\n===== ${test.id}\n${user}\n`);
  const figures = {
    'need outside': 0,
    'all shown': 0,
    'some shown': 0,
    requests: prompts.length,
    tokens: sum(prompts, (prompt) => estimatePromptTokens(prompt)),
  };
  for (const fault of test.defects) {
    const outside = fault.evidence.filter((evidence) => !evidence.in_diff);
    const showing = prompts.filter(({ user }) => shows(user, folder, test.head, fault));
    const shown = Math.max(
      0,
      ...showing.map(({ user }) => outside.filter((evidence) => shows(user, folder, test.head, evidence)).length),
    );
    figures['need outside'] += Number(outside.length > 0);
    figures['all shown'] += Number(shown > 0 && shown === outside.length);
    figures['some shown'] += Number(shown > 0);
  }
  return figures;
}

async function measureRecall(
  test: Case,
  range: CommitRange,
  inputs: Inputs,
  runtime: Runtime,
): Promise<Record<string, number>> {
  const host = {
    open: async () => ({ range }),
    readHistory: async () => NO_HISTORY,
    onProgress: () => {},
    publish: async () => {},
  };
  const { findings, usage, statuses } = await runPipeline(host, { inputs, models: requireModels(inputs) }, runtime);
  const posted = findings.entries.flatMap(({ location }) => location ?? []);
  const isFound = ({ path, start, end }: Span): boolean =>
    posted.some(
      (place) => place.path === path && place.startLine <= end + LINE_TOLERANCE && place.line >= start - LINE_TOLERANCE,
    );
  const tokens = usage.usage.inputTokens + usage.usage.outputTokens;
  return {
    defects: test.defects.length,
    found: test.defects.filter(isFound).length,
    findings: posted.length,
    incomplete: Number(statuses.status !== 'complete'),
    tokens,
  };
}

const terminal = new Terminal();
try {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { prompts: { type: 'boolean' } } });
  const [file, root] = positionals;
  if (!file || !root) throw new UserError(USAGE);
  const inputs = readInputs(inputsFromEnvironment(process.env), terminal.redactor);
  const options = { log: terminal, redactor: terminal.redactor, budgetSeconds: inputs['time-budget'], temp: tmpdir() };
  const rows: [string, Record<string, number>][] = [];
  for (const test of z.array(caseSchema).parse(JSON.parse(readFileSync(file, 'utf8')))) {
    const figures = await withRuntime(options, async (runtime, scratch) => {
      const folder = repositoryOf(root, test);
      const range = await openLocalRange(folder, test, scratch);
      const print = (text: string): void => (values.prompts ? terminal.print(text) : undefined);
      return inputs['api-keys']
        ? measureRecall(test, range, inputs, runtime)
        : measureEvidence(test, folder, range, inputs, print);
    });
    rows.push([test.id, figures]);
  }
  const column = (name: string): number[] => rows.map(([, figures]) => figures[name] ?? 0);
  const total = (name: string): number => sum(column(name), Number);
  const names = Object.keys(rows[0]?.[1] ?? {});
  terminal.table([
    ['case', ...names],
    ...rows.map(([id, figures]) => [id, ...Object.values(figures)]),
    ['total', ...names.map(total)],
  ]);
  const result = inputs['api-keys']
    ? `Recall: ${total('found')} of ${total('defects')}, with ${(total('findings') / rows.length).toFixed(1)} findings a pull request.`
    : `All the evidence is shown for ${total('all shown')} of ${total('need outside')} defects, and some for ${total('some shown')}.`;
  terminal.print(`\n${result} Median tokens: ${quantile(column('tokens'), 0.5)}.\n`);
} catch (error) {
  terminal.fail(explain(error));
}
