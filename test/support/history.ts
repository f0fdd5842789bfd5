// Simulates a seeded series of pushes, dismissals and faults on a pull request, and checks invariants after each run.
import assert from 'node:assert/strict';
import { runAction } from './action.js';
import { defectLine, functionSource, titleOf } from './code.js';
import { type GitHub, startGitHub, TOKEN } from './github.js';
import { httpError, type Provider, type ReplyOverride, startProvider } from './provider.js';
import { seeded } from './random.js';
import { Repo } from './repo.js';

const PROVIDER_FAULTS: ReplyOverride[] = [
  httpError(429, 'Slow down', { 'retry-after': '1' }),
  httpError(503, 'Overloaded'),
  httpError(400, 'content_filter'),
  httpError(400, 'maximum context length exceeded'),
  { status: 502, body: '<html>Bad Gateway</html>' },
  { drop: true },
  { cutOff: true },
  { reply: 'Looks good to me!' },
  { reply: {} },
];
const GITHUB_FAULTS: ReturnType<GitHub['fault']>[] = [
  { answer: [502, { message: 'Server Error' }] },
  { answer: [502, { message: 'Server Error' }], saved: true },
  { answer: [403, { message: 'You have exceeded a secondary rate limit' }, { 'retry-after': '2' }] },
];

type Random = ReturnType<typeof seeded>;

/** The pull request as a list of functions for each file, some of them defective. */
class Author {
  readonly files = new Map<string, { name: string; defective: boolean }[]>(
    [0, 1, 2].map((index) => [`src/f${index}.ts`, []]),
  );
  readonly repo = new Repo(
    Object.fromEntries([0, 1, 2].map((index) => [`src/f${index}.ts`, functionSource(`old${index}`, 8)])),
  );
  #serial = 0;

  constructor(private readonly random: Random) {}

  get defects() {
    return [...this.files.values()]
      .flat()
      .filter(({ defective }) => defective)
      .map(({ name }) => name);
  }

  add(defective: boolean) {
    const path = this.random.pick([...this.files.keys()]);
    this.files.get(path)?.[this.random.pick(['push', 'unshift'] as const)]({ name: `n${++this.#serial}`, defective });
    this.#write(path);
  }

  /** Fixes a defect, or brings a fixed one back. */
  toggle() {
    const [path, functions] = this.random.pick([...this.files]);
    const chosen = this.random.pick(functions);
    if (chosen) chosen.defective = !chosen.defective;
    this.#write(path);
  }

  rename() {
    const [path, functions] = this.random.pick([...this.files]);
    const renamed = path.replace(/(-\d+)?\.ts$/, `-${++this.#serial}.ts`);
    this.files.delete(path);
    this.files.set(renamed, functions);
    this.#write(renamed, { [path]: null });
  }

  rebase() {
    this.repo.commit('main', { [`lib/landed${++this.#serial}.ts`]: functionSource(`landed${this.#serial}`) });
    this.repo.rebase();
  }

  #write(path: string, more = {}) {
    const added =
      this.files
        .get(path)
        ?.map(({ name, defective }) => functionSource(name, 6, defective ? [defectLine(name)] : [])) ?? [];
    this.repo.commit('feature', { ...more, [path]: functionSource(`old${/\d/.exec(path)}`, 8) + added.join('') });
  }
}

function injectFaults(random: Random, github: GitHub, provider: Provider) {
  const mode = random.pick(['healthy', 'healthy', 'flaky', 'flaky', 'outage', 'key-in-error']);
  provider.override = ({ key }) => {
    if (mode === 'key-in-error')
      return key === provider.keys[0] && httpError(401, `Incorrect API key provided: ${key}`);
    return mode === 'outage'
      ? httpError(503, 'Overloaded')
      : mode === 'flaky' && random() < 0.4 && random.pick(PROVIDER_FAULTS);
  };
  const githubIsFlaky = random() < 0.4;
  github.fault = () => githubIsFlaky && random() < 0.25 && random.pick(GITHUB_FAULTS);
}

/** Throws on a duplicate comment, a lost finding, a false `complete` or a leaked key. Returns each run's status. */
export async function simulatePullRequest(seed: number, steps: number) {
  const random = seeded(seed);
  const author = new Author(random);
  const [github, provider] = [await startGitHub(author.repo), await startProvider({ seed })];
  const dismissed = new Set<string>();
  const statuses: string[] = [];
  const dismiss = () => {
    const thread = random.pick(
      github.threads.filter(({ body, resolvedBy }) => !resolvedBy && !body.includes('**Fixed**')),
    );
    if (!thread) return;
    dismissed.add(/Unchecked (\w+)/.exec(thread.body)?.[1] ?? '');
    if (random() < 0.5) thread.resolvedBy = 'maintainer';
    else github.addComment('maintainer', /\/diffpool dismiss \w+/.exec(thread.body)?.[0] ?? '');
  };
  const events = [
    () => author.add(true),
    () => author.add(true),
    () => author.add(false),
    () => author.toggle(),
    () => author.toggle(),
    () => author.rename(),
    () => author.rebase(),
    dismiss,
  ];
  github.canResolve = random() < 0.5;
  const inputs = {
    'max-comments': random.pick([1, 20]),
    'fail-on': 'high',
    'max-chunk-chars': random.pick([1500, 40_000]),
  };
  try {
    author.add(true);
    for (let step = 0; step < steps; step++) {
      random.pick(events)();
      const last = step === steps - 1;
      if (last) {
        provider.override = undefined;
        github.fault = () => undefined;
      } else {
        injectFaults(random, github, provider);
      }
      const run = await runAction(github, provider, inputs);
      const where = `seed ${seed}, step ${step}`;
      statuses.push(run.status || 'error');

      const titles = github.threads.map(({ body }) => /Unchecked \w+/.exec(body)?.[0]);
      assert.equal(new Set(titles).size, titles.length, `${where}: a finding was posted twice`);
      assert.ok(
        github.comments.filter(({ author }) => author.__typename === 'Bot').length <= 1,
        `${where}: two summaries`,
      );
      const written = JSON.stringify([run.log, run.failure, run.report, run.sent, github.comments, github.threads]);
      assert.ok(![...provider.keys, TOKEN].some((key) => written.includes(key)), `${where}: a key leaked`);
      assert.doesNotMatch(run.failure, /unexpectedly/, where);
      const expected = author.defects
        .filter((name) => !dismissed.has(name))
        .map(titleOf)
        .sort();
      assert.ok(run.failure || !expected.length, `${where}: the gate passed with ${expected} open`);
      if (last)
        assert.match(run.status, /complete|skipped/, `${where}: a run without faults did not finish: ${run.failure}`);
      if (run.status !== 'complete') continue;
      const open = run.report.findings.filter((finding) => finding.open).map(({ title }) => title);
      const undismissed = open.filter((title) => !dismissed.has(title.replace('Unchecked ', ''))).sort();
      assert.deepEqual(undismissed, expected, `${where}: the open findings are wrong`);
      if (!run.annotated)
        for (const title of expected) assert.ok(github.summary().includes(title), `${where}: ${title} is not shown`);
    }
    return statuses;
  } finally {
    for (const resource of [github, provider, author.repo]) resource.close();
  }
}
