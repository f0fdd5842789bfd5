// Times the bundle against a simulated provider. See docs/performance.md.
import { resolve } from 'node:path';
import { Terminal } from '../src/cli/terminal.js';
import { quantile, sum } from '../src/util/collections.js';
import { runBundle, runNode } from '../test/support/action.js';
import { change } from '../test/support/code.js';
import { simulateCrowd } from '../test/support/crowd.js';
import { type GitHub, startGitHub } from '../test/support/github.js';
import { type Provider, startProvider } from '../test/support/provider.js';
import { REDIS, startRedis } from '../test/support/redis.js';
import { Repo } from '../test/support/repo.js';
import { accounts, floorSeconds, LATENCY, LOADS } from './loads.js';

type Row = (string | number)[];

const SEED = Number(process.env.SEED ?? 1);
const CROWD = { runs: 20, keys: 4, limit: 4, lines: [300, 800, 300, 2500, 16_000] };

const seconds = (value: number): string => value.toFixed(1);
const refusedBy = (provider: Provider): number => provider.requests.filter(({ status }) => status === 429).length;
const patchOf = ({ repo }: GitHub): string => repo.git('diff', 'main...feature');

/** The share of the slots' time, from the first request to the last reply, in which they served a request. */
function busyShare({ requests }: Provider, slots: number): number {
  const span = Math.max(...requests.map(({ start, end = start }) => end)) - (requests[0]?.start ?? 0);
  return sum(requests, ({ start, end = start }) => end - start) / slots / span;
}

function openPull(files: number, lines: number, seed: number): Promise<GitHub> {
  const { base, head } = change(files, lines, seed);
  return startGitHub(new Repo(base, head));
}

function close(...resources: ({ close(): unknown; repo?: Repo } | undefined)[]): void {
  for (const resource of resources) {
    resource?.close();
    resource?.repo?.close();
  }
}

async function loads(): Promise<Row[]> {
  const rows: Row[] = [
    ['Load', 'Floor s', 'Baseline s', 'diffpool s', 'Over floor', 'Of baseline', '429s', 'Busy', 'Status'],
  ];
  for (const [name, load] of Object.entries(LOADS)) {
    if (process.env.LOAD && process.env.LOAD !== name) continue;
    const { files, lines, slots, asking } = load();
    const github = await openPull(files, lines, SEED);
    const start = (): Promise<Provider> => startProvider({ ...load().provider, latency: LATENCY, seed: SEED });
    const [plain, ours] = [await start(), await start()];
    const env = { KEYS: plain.keys.join(), BASE_URL: plain.url };
    // The baseline cannot send follow-ups.
    const baseline = asking
      ? undefined
      : await runNode([resolve('bench/baseline.mjs')], { cwd: github.repo.folder, env });
    const run = await runBundle(github, ours);
    const floor = floorSeconds([patchOf(github)], slots, asking);
    rows.push([
      name,
      seconds(floor),
      baseline ? seconds(baseline.seconds) : '',
      seconds(run.seconds),
      (run.seconds / floor).toFixed(2),
      baseline ? (run.seconds / baseline.seconds).toFixed(2) : '',
      refusedBy(ours),
      `${Math.round(100 * busyShare(ours, slots))}%`,
      run.outputs.status,
    ]);
    close(github, plain, ours);
  }
  return rows;
}

async function crowd(): Promise<Row[]> {
  const rows: Row[] = [['20 runs', 'Complete', 'P50 s', 'P95 s', 'Last s', 'Floor s', 'Over floor', '429s']];
  for (const shared of REDIS ? [false, true] : [false]) {
    const githubs: GitHub[] = [];
    for (let index = 0; index < CROWD.runs; index++) {
      const lines = CROWD.lines[index % CROWD.lines.length] ?? 0;
      githubs.push(await openPull(Math.ceil(lines / 80), lines, 100 * SEED + index));
    }
    const keys = accounts(...Array.from({ length: CROWD.keys }, () => ({ concurrency: CROWD.limit })));
    const provider = await startProvider({ accounts: keys, latency: LATENCY, seed: SEED });
    const store = shared ? await startRedis() : undefined;
    const start = performance.now();
    const runs = await Promise.all(
      githubs.map((github) =>
        runBundle(github, provider, { 'max-in-flight': CROWD.limit, 'pool-url': store?.url ?? '' }),
      ),
    );
    const last = (performance.now() - start) / 1000;
    const times = [0.5, 0.95].map((share) =>
      quantile(
        runs.map((run) => run.seconds),
        share,
      ),
    );
    const floor = floorSeconds(githubs.map(patchOf), CROWD.keys * CROWD.limit);
    const complete = runs.filter(({ outputs }) => outputs.status === 'complete').length;
    rows.push([
      shared ? 'with pool-url' : 'without',
      complete,
      ...[...times, last, floor].map(seconds),
      (last / floor).toFixed(2),
      refusedBy(provider),
    ]);
    close(...githubs, provider, store);
  }
  return rows;
}

async function simulation(): Promise<Row[]> {
  const { results, floorMs, lastMs, refused } = await simulateCrowd(1000, 50, true, SEED);
  const rows = [...new Set(results.map(({ size }) => size))]
    .sort((a, b) => a - b)
    .map((size) => {
      const runs = results.filter((run) => run.size === size);
      const times = [0.5, 1].map((share) =>
        seconds(
          quantile(
            runs.map(({ ms }) => ms / 1000),
            share,
          ),
        ),
      );
      return [`${size} requests`, runs.length, runs.filter(({ complete }) => complete).length, ...times];
    });
  const title = `1,000 runs on 50 keys: last ${seconds(lastMs / 1000)} s, floor ${seconds(floorMs / 1000)} s, ${refused} 429s`;
  return [[title, 'Runs', 'Complete', 'P50 s', 'Slowest s'], ...rows];
}

const terminal = new Terminal();
const wanted = process.argv.slice(2);
for (const [name, part] of Object.entries({ loads, crowd, simulation })) {
  if (wanted.length && !wanted.includes(name)) continue;
  terminal.table(await part());
  terminal.print('\n');
}
process.exit();
