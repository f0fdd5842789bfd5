// Times the action and the CLI on a real commit range, with a model that answers at once. See docs/performance.md.
import type { ChildProcess } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Terminal } from '../src/cli/terminal.js';
import { quantile } from '../src/util/collections.js';
import { runBundle, runNode } from '../test/support/action.js';
import { startGitHub } from '../test/support/github.js';
import { startProvider } from '../test/support/provider.js';
import { Repo } from '../test/support/repo.js';

const REPEATS = 3;
const [source, base, head] = process.argv.slice(2);
if (!source || !base || !head) throw new Error('Usage: npm run bench:stages -- REPOSITORY BASE HEAD');

const repo = Repo.borrowing(source, base, head);
const provider = await startProvider();
const workspace = repo.checkout('shallow');

/** Seconds until the commits are at hand, until the first request, until the last answer and until the exit. */
async function measure(program: 'action' | 'cli'): Promise<number[]> {
  const github = await startGitHub(repo);
  provider.requests.length = 0;
  let [fetched, peakKb] = [0, 0];
  const onStart = (child: ChildProcess): void => {
    child.stdout?.on('data', (text: string) => {
      if (text.includes('Reviewing ')) fetched = performance.now();
    });
    const watch = setInterval(() => {
      if (process.platform === 'linux')
        peakKb = Math.max(
          peakKb,
          Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1] ?? 0),
        );
    }, 20);
    child.on('exit', () => clearInterval(watch));
  };
  const env = {
    DIFFPOOL_API_KEYS: provider.keys.join(),
    DIFFPOOL_BASE_URL: provider.url,
    DIFFPOOL_MODEL: 'instant',
    DIFFPOOL_TOKEN_BUDGET: '0',
  };
  const run =
    program === 'action'
      ? await runBundle(github, provider, { 'token-budget': 0 }, { workspace, onStart })
      : await runNode([resolve('dist/cli.js'), 'review', '--head', 'feature'], { cwd: repo.folder, env, onStart });
  github.close();
  if (run.code !== 0) throw new Error(`The ${program} failed: ${run.stdout.slice(-500)}${run.stderr}`);
  if (!provider.requests.length) throw new Error('This range has nothing to review. Choose another.');
  const marks = [
    run.start,
    fetched || run.start,
    provider.requests[0]?.start,
    provider.requests.at(-1)?.end,
    run.start + run.seconds * 1000,
  ];
  const stages = marks.slice(1).map((mark, index) => Math.round((mark ?? Number.NaN) - (marks[index] ?? Number.NaN)));
  return [provider.requests.length, ...stages, Math.round(run.seconds * 1000), Math.round(peakKb / 1024)];
}

const rows = [];
for (const program of ['action', 'cli'] as const) {
  const runs: number[][] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) runs.push(await measure(program));
  rows.push([
    program,
    ...(runs[0] ?? []).map((_, column) =>
      quantile(
        runs.map((run) => run[column] ?? 0),
        0.5,
      ),
    ),
  ]);
}
const terminal = new Terminal();
const megabytes = (repo.git('diff', 'main...feature').length / 1e6).toFixed(2);
terminal.print(`${repo.git('diff', '--shortstat', 'main...feature').trim()}; ${megabytes} MB\n`);
terminal.table([['', 'Requests', 'Fetch ms', 'Plan ms', 'Review ms', 'Publish ms', 'Whole ms', 'Peak MB'], ...rows]);
provider.close();
repo.close();
