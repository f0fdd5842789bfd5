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

/** Milliseconds from a reply that asks for twelve names of its diff, after three seconds of thought, to the follow-up. */
async function measureLookups(): Promise<number> {
  const github = await startGitHub(repo);
  provider.requests.length = 0;
  provider.override = ({ index, text }) => {
    const names = new Set(
      text
        .match(/^\d+ [+-] .*/gm)
        ?.join('\n')
        .match(/\b[a-z]+(?:[A-Z_]\w+)+\b/g),
    );
    return index === 0 && { lateMs: 3000, reply: { findings: [], need: [...names].slice(0, 12) } };
  };
  await runBundle(github, provider, { 'token-budget': 0, hedge: false }, { workspace });
  github.close();
  provider.override = undefined;
  const followUp = provider.requests.find(({ text }) => text.includes('## Context that you asked for'));
  return Math.round((followUp?.start ?? Number.NaN) - (provider.requests[0]?.end ?? Number.NaN));
}

/** Milliseconds for a rerun with nothing new, and for a command, on a pull request that has been reviewed. */
async function measureRepeats(): Promise<number[]> {
  const github = await startGitHub(repo);
  const comment = { id: 1, body: '/diffpool review', user: { login: 'maintainer' } };
  const command = { event: 'issue_comment', payload: { issue: { number: 1, pull_request: {} }, comment } };
  const times: number[] = [];
  for (const options of [{}, {}, command]) {
    github.artifacts.length = 0;
    const run = await runBundle(github, provider, { 'token-budget': 0 }, { workspace, ...options });
    times.push(Math.round(run.seconds * 1000));
  }
  github.close();
  return times.slice(1);
}

async function medians(measureOnce: () => Promise<number[]>): Promise<number[]> {
  const runs: number[][] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) runs.push(await measureOnce());
  const median = (column: number): number =>
    quantile(
      runs.map((run) => run[column] ?? 0),
      0.5,
    );
  return (runs[0] ?? []).map((_, column) => median(column));
}

const rows = [];
for (const program of ['action', 'cli'] as const) {
  rows.push([program, ...(await medians(() => measure(program)))]);
}
const later = await medians(async () => [await measureLookups(), ...(await measureRepeats())]);
const terminal = new Terminal();
const megabytes = (repo.git('diff', 'main...feature').length / 1e6).toFixed(2);
terminal.print(`${repo.git('diff', '--shortstat', 'main...feature').trim()}; ${megabytes} MB\n`);
terminal.table([['', 'Requests', 'Fetch ms', 'Plan ms', 'Review ms', 'Publish ms', 'Whole ms', 'Peak MB'], ...rows]);
terminal.table([['Twelve lookups ms', 'Rerun ms', 'Command ms'], later]);
provider.close();
repo.close();
