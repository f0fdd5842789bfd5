// Times "diffpool stats" on generated reports: npm run bench:stats -- [COUNT] [FOLDER]. A named folder is kept.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const total = Number(process.argv[2] ?? 10_000);
const folder = process.argv[3] ?? mkdtempSync(join(tmpdir(), 'diffpool-stats-'));
const sample = JSON.parse(readFileSync('test/fixtures/report-v1.json', 'utf8'));
const STATES = ['fixed', 'fixed', 'fixed', 'dismissed', 'dismissed', 'withdrawn', 'obsolete'];
const REASONS = ['Validated by the caller', 'Intended', 'Test code', undefined];
const RUNS_PER_PULL_REQUEST = 4;
const DAYS = 180;

function report(index: number): object {
  const pullRequest = Math.floor(index / RUNS_PER_PULL_REQUEST);
  const inputTokens = 20_000 + ((index * 7919) % 90_000);
  const usage = { inputTokens, outputTokens: Math.round(inputTokens / 12), cost: inputTokens / 400_000 };
  const closed = { id: 'c0ffee00', state: STATES[pullRequest % STATES.length], reason: REASONS[pullRequest % 4] };
  const cooling = sample.keys.map(({ label }: { label: string }) => ({
    key: label,
    kind: 'cooling',
    start: 0,
    end: 900,
  }));
  const isLimited = index % 5 === 0;
  return {
    ...sample,
    repository: `acme/service-${pullRequest % 12}`,
    pullRequest,
    run: `https://github.com/acme/service/actions/runs/${index}`,
    createdAt: new Date(Date.UTC(2026, 6, 1) + Math.sqrt(index / total) * DAYS * 86_400_000).toISOString(),
    status: index % 23 === 0 ? 'partial' : 'complete',
    files: Array.from({ length: 30 }, (_, file) => ({ path: `src/module/file-${file}.ts`, status: 'reviewed' })),
    closed: [closed],
    keys: sample.keys.map((key: object) => ({
      ...key,
      rateLimits: Number(isLimited),
      coolingSeconds: isLimited ? 0.9 : 0,
    })),
    timeline: [...sample.timeline, ...(isLimited ? cooling : [])],
    usage: { ...usage, byModel: { [pullRequest % 3 ? 'large-model' : 'small-model']: usage } },
  };
}

let bytes = 0;
for (let index = 0; index < total; index++) {
  const text = JSON.stringify(report(index), undefined, 2);
  bytes += text.length;
  mkdirSync(join(folder, String(index)), { recursive: true });
  writeFileSync(join(folder, String(index), 'report.json'), text);
}
console.log(`${total} reports, ${Math.round(bytes / 1e6)} MB`);
for (const format of ['text', 'json', 'html']) {
  const start = performance.now();
  execFileSync(process.execPath, ['dist/cli.js', 'stats', folder, '--format', format]);
  console.log(`${format}: ${((performance.now() - start) / 1000).toFixed(1)} s`);
}
if (!process.argv[3]) rmSync(folder, { recursive: true });
