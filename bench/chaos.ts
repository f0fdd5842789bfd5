// Seeded pull requests under random provider and GitHub faults. Any broken promise, or a hang, ends it with an error.
import { groupBy } from '../src/util/collections.js';
import { simulatePullRequest } from '../test/support/history.js';

const RUNS_A_SEED = 20;
const HANG_MS = 240_000;
const [runs = 500, firstSeed = 1000] = process.argv.slice(2).map(Number);

// The artifact client prints for every run.
const print = process.stdout.write.bind(process.stdout);
process.stdout.write = () => true;

const steps: Awaited<ReturnType<typeof simulatePullRequest>> = [];
for (let seed = firstSeed; steps.length < runs; seed++) {
  const watchdog = setTimeout(() => {
    throw new Error(`seed ${seed} hangs`);
  }, HANG_MS);
  steps.push(...(await simulatePullRequest(seed, RUNS_A_SEED)));
  clearTimeout(watchdog);
}
const tally = (field: 'event' | 'kind' | 'status'): string =>
  [...groupBy(steps, (step) => step[field])].map(([name, { length }]) => `${name}: ${length}`).join(', ');
print(`Events (${tally('event')})\nRuns (${tally('kind')})\n`);
print(
  `${steps.length} runs (${tally('status')}): no false green, false "Fixed", duplicate, lost finding, leak or hang.\n`,
);
process.exit();
