// Reviews changes whose defects are known, and counts how many of them are posted. See docs/review.md.
import { existsSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { inputsFromEnvironment } from '../src/cli/arguments.js';
import { requireModels } from '../src/cli/models.js';
import { Terminal } from '../src/cli/terminal.js';
import { readInputs } from '../src/config/inputs.js';
import type { Inputs } from '../src/config/schema.js';
import { describeCommits, openLocalRange } from '../src/git/local.js';
import { NO_HISTORY } from '../src/history/history.js';
import { runPipeline } from '../src/pipeline.js';
import { buildReport, type ReportedFinding } from '../src/report/report.js';
import { least, sum } from '../src/util/collections.js';
import { explain, UserError } from '../src/util/errors.js';
import { withRuntime } from '../src/util/runtime.js';
import { grouped } from '../src/util/text.js';

const defectSchema = z.object({ path: z.string(), start: z.int(), end: z.int() });
const caseSchema = z.object({
  id: z.string(),
  repo: z.string(),
  base: z.string(),
  head: z.string(),
  defects: z.array(defectSchema),
});
type Case = z.output<typeof caseSchema>;

interface Score {
  id: string;
  known: number;
  found: number;
  posted: number;
  inputTokens: number;
  complete: boolean;
  /** They are false alarms, or defects that the list lacks. */
  unmatched: ReportedFinding[];
}

const LINE_TOLERANCE = 3;
const terminal = new Terminal();

function readCases(file: string): Case[] {
  const { data, error } = z
    .array(caseSchema)
    .min(1)
    .safeParse(JSON.parse(readFileSync(file, 'utf8')));
  if (!data) throw new UserError(`${file} is not a list of cases: ${z.prettifyError(error)}. See docs/review.md.`);
  return data;
}

async function score(test: Case, root: string, inputs: Inputs): Promise<Score> {
  const folder = join(root, test.repo);
  if (!existsSync(folder)) throw new UserError(`There is no clone of ${test.repo}. Clone it to ${folder}.`);
  const options = { log: terminal, redactor: terminal.redactor, budgetSeconds: inputs['time-budget'], temp: tmpdir() };
  const result = await withRuntime(options, async (runtime, scratch) => {
    const range = await openLocalRange(folder, test, scratch);
    const host = {
      open: async () => ({ range, description: await describeCommits(range) }),
      readHistory: async () => NO_HISTORY,
      onProgress: () => {},
      publish: async () => {},
    };
    return runPipeline(host, { inputs, models: requireModels(inputs) }, runtime);
  });
  const report = buildReport(result, { name: test.id, earlierRuns: [] }, true);
  const posted = report.findings.filter(({ placement }) => placement === 'inline' || placement === 'summary');

  // Each finding counts for one defect at most.
  const unmatched = new Set(posted);
  for (const { path, start, end } of test.defects) {
    const distance = (finding: ReportedFinding): number => Math.max(0, finding.startLine - end, start - finding.line);
    const near = [...unmatched].filter((finding) => finding.path === path && distance(finding) <= LINE_TOLERANCE);
    unmatched.delete(least(near, distance) as ReportedFinding);
  }
  return {
    id: test.id,
    known: test.defects.length,
    found: posted.length - unmatched.size,
    posted: posted.length,
    inputTokens: report.usage.inputTokens,
    complete: report.status === 'complete',
    unmatched: [...unmatched],
  };
}

function printScores(scores: readonly Score[]): void {
  const unmatched = scores.flatMap(({ id, unmatched }) =>
    unmatched.map(({ path, line, title }) => [id, `${path}:${line}`, title]),
  );
  if (unmatched.length) terminal.table([['Case', 'Matches no known defect', ''], ...unmatched]);
  terminal.print('\n');
  terminal.table([
    ['Case', 'Known', 'Found', 'Posted', 'Input tokens', ''],
    ...scores.map((row) => [
      row.id,
      row.known,
      row.found,
      row.posted,
      row.inputTokens,
      row.complete ? '' : 'incomplete',
    ]),
  ]);
  const total = (column: 'known' | 'found' | 'posted' | 'inputTokens'): number => sum(scores, (row) => row[column]);
  const tokens = grouped(Math.round(total('inputTokens') / scores.length));
  terminal.print(
    `\nFound ${total('found')} of ${total('known')} known defects in ${total('posted')} comments, with ${tokens} input tokens a change.\n`,
  );
}

try {
  const [file, root] = process.argv.slice(2);
  if (!file || !root) throw new UserError('Usage: npm run eval -- CASES.json REPOSITORIES');
  const inputs = readInputs(inputsFromEnvironment(process.env), terminal.redactor);
  const scores: Score[] = [];
  for (const test of readCases(file)) scores.push(await score(test, root, inputs));
  printScores(scores);
} catch (error) {
  terminal.fail(explain(error));
}
