// One seeded life of a pull request, with the promises that must hold at every step of it.
import assert from 'node:assert/strict';
import { runStep } from './action.js';
import { flaw, routine, titleOf } from './code.js';
import { type GitHub, startGitHub, TOKEN } from './github.js';
import { type Provider, refusal, startProvider, type Twist } from './provider.js';
import { seeded } from './random.js';
import { Repo } from './repo.js';

const PROVIDER_FAULTS: Twist[] = [
  refusal(429, 'Slow down', { 'retry-after': '1' }),
  refusal(503, 'Overloaded'),
  refusal(400, 'content_filter'),
  refusal(400, 'maximum context length exceeded'),
  { status: 502, body: '<html>Bad Gateway</html>' },
  { drop: true },
  { cutOff: true },
  { says: 'Looks good to me!' },
  { says: {} },
];
const GITHUB_FAULTS: ReturnType<GitHub['fault']>[] = [
  { answer: [502, { message: 'Server Error' }] },
  { answer: [502, { message: 'Server Error' }], saved: true },
  { answer: [403, { message: 'You have exceeded a secondary rate limit' }, { 'retry-after': '2' }] },
];

type Random = ReturnType<typeof seeded>;

/** The pull request as a list of functions a file, some of them flawed. */
class Author {
  readonly files = new Map<string, { name: string; flawed: boolean }[]>(
    [0, 1, 2].map((index) => [`src/f${index}.ts`, []]),
  );
  readonly repo = new Repo(
    Object.fromEntries([0, 1, 2].map((index) => [`src/f${index}.ts`, routine(`old${index}`, 8)])),
  );
  #serial = 0;

  constructor(private readonly random: Random) {}

  get flaws() {
    return [...this.files.values()]
      .flat()
      .filter(({ flawed }) => flawed)
      .map(({ name }) => name);
  }

  add(flawed: boolean) {
    const path = this.random.pick([...this.files.keys()]);
    this.files.get(path)?.[this.random.pick(['push', 'unshift'] as const)]({ name: `n${++this.#serial}`, flawed });
    this.#write(path);
  }

  /** Fixes a flaw, or brings a fixed one back. */
  toggle() {
    const [path, functions] = this.random.pick([...this.files]);
    const chosen = this.random.pick(functions);
    if (chosen) chosen.flawed = !chosen.flawed;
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
    this.repo.commit('main', { [`lib/landed${++this.#serial}.ts`]: routine(`landed${this.#serial}`) });
    this.repo.rebase();
  }

  #write(path: string, more = {}) {
    const added = this.files.get(path)?.map(({ name, flawed }) => routine(name, 6, flawed ? [flaw(name)] : [])) ?? [];
    this.repo.commit('feature', { ...more, [path]: routine(`old${/\d/.exec(path)}`, 8) + added.join('') });
  }
}

function setWeather(random: Random, hub: GitHub, provider: Provider) {
  const weather = random.pick(['calm', 'calm', 'flaky', 'flaky', 'outage', 'echo']);
  provider.twist = ({ key }) => {
    if (weather === 'echo') return key === provider.keys[0] && refusal(401, `Incorrect API key provided: ${key}`);
    return weather === 'outage'
      ? refusal(503, 'Overloaded')
      : weather === 'flaky' && random() < 0.4 && random.pick(PROVIDER_FAULTS);
  };
  const shaky = random() < 0.4;
  hub.fault = () => shaky && random() < 0.25 && random.pick(GITHUB_FAULTS);
}

/** Throws on a duplicate comment, a lost finding, a false `complete` or a leaked key. Returns each run's status. */
export async function liveThrough(seed: number, steps: number) {
  const random = seeded(seed);
  const author = new Author(random);
  const [hub, provider] = [await startGitHub(author.repo), await startProvider({ seed })];
  const dismissed = new Set<string>();
  const statuses: string[] = [];
  const dismiss = () => {
    const thread = random.pick(
      hub.threads.filter(({ body, resolvedBy }) => !resolvedBy && !body.includes('**Fixed**')),
    );
    if (!thread) return;
    dismissed.add(/Unchecked (\w+)/.exec(thread.body)?.[1] ?? '');
    if (random() < 0.5) thread.resolvedBy = 'maintainer';
    else hub.say('maintainer', /\/diffpool dismiss \w+/.exec(thread.body)?.[0] ?? '');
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
  hub.canResolve = random() < 0.5;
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
      if (last) [provider.twist, hub.fault] = [undefined, () => undefined];
      else setWeather(random, hub, provider);
      const run = await runStep(hub, provider, inputs);
      const where = `seed ${seed}, step ${step}`;
      statuses.push(run.status || 'error');

      const titles = hub.threads.map(({ body }) => /Unchecked \w+/.exec(body)?.[0]);
      assert.equal(new Set(titles).size, titles.length, `${where}: a finding was posted twice`);
      assert.ok(
        hub.comments.filter(({ author }) => author.__typename === 'Bot').length <= 1,
        `${where}: two summaries`,
      );
      const written = JSON.stringify([run.log, run.failure, run.report, run.sent, hub.comments, hub.threads]);
      assert.ok(![...provider.keys, TOKEN].some((key) => written.includes(key)), `${where}: a key leaked`);
      assert.doesNotMatch(run.failure, /unexpectedly/, where);
      const expected = author.flaws
        .filter((name) => !dismissed.has(name))
        .map(titleOf)
        .sort();
      assert.ok(run.failure || !expected.length, `${where}: the gate passed with ${expected} open`);
      if (last) assert.match(run.status, /complete|skipped/, `${where}: a calm run did not finish: ${run.failure}`);
      if (run.status !== 'complete') continue;
      const open = run.report.findings.filter((finding) => finding.open).map(({ title }) => title);
      const unclaimed = open.filter((title) => !dismissed.has(title.replace('Unchecked ', ''))).sort();
      assert.deepEqual(unclaimed, expected, `${where}: the open findings are wrong`);
      if (!run.annotated)
        for (const title of expected) assert.ok(hub.summary().includes(title), `${where}: ${title} is not shown`);
    }
    return statuses;
  } finally {
    for (const resource of [hub, provider, author.repo]) resource.close();
  }
}
