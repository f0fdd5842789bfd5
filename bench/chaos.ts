// Seeded pull requests under random provider and GitHub faults. Any broken promise, or a hang, ends it with an error.
import { groupBy } from '../src/util/collections.js';
import { simulatePullRequest } from '../test/support/history.js';

const REVIEWS_A_SEED = 10;
const HANG_MS = 120_000;
const [reviews = 500, firstSeed = 1000] = process.argv.slice(2).map(Number);

// The artifact client prints for every run.
const print = process.stdout.write.bind(process.stdout);
process.stdout.write = () => true;

const statuses: string[] = [];
for (let seed = firstSeed; statuses.length < reviews; seed++) {
  const watchdog = setTimeout(() => {
    throw new Error(`seed ${seed} hangs`);
  }, HANG_MS);
  statuses.push(...(await simulatePullRequest(seed, REVIEWS_A_SEED)));
  clearTimeout(watchdog);
}
const tally = [...groupBy(statuses, String)].map(([status, { length }]) => `${length} ${status}`).join(', ');
print(
  `${statuses.length} reviews (${tally}): none hung, leaked a key, posted twice, lost a finding or passed falsely.\n`,
);
process.exit();
