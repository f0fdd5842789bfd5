// Simulates a seeded series of pushes, decisions and faults on a pull request, and compares each run with the truth.
import assert from 'node:assert/strict';
import { type RunOptions, runAction } from './action.js';
import { Author, defectsIn, isVendored, type SourceFile } from './author.js';
import { githubFaults, providerFaults } from './faults.js';
import { type GitHub, startGitHub, TOKEN } from './github.js';
import { type Provider, startProvider } from './provider.js';
import { seeded } from './random.js';
import { nameIn, Truth } from './truth.js';

type RunKind = 'push' | 'comment' | 'reply' | 'cancelled' | 'keyless' | 'without fail-on' | 'race';
const RUN_KINDS: RunKind[] = ['push', 'push', 'push', 'push', 'cancelled', 'keyless', 'without fail-on', 'race'];

class Simulation {
  readonly #truth: Truth;
  readonly #inputs: object;
  /** The ids of the open findings, by name. Set while the pull request is as its last finished review saw it. */
  #reviewed?: Map<string, string>;
  /** Files with a decision that no run has stored yet. Editing them would leave the decision's effect open. */
  readonly #frozen = new Set<SourceFile>();

  constructor(
    private readonly random: ReturnType<typeof seeded>,
    private readonly author: Author,
    private readonly github: GitHub,
    private readonly provider: Provider,
  ) {
    this.#truth = new Truth(author, github);
    github.canResolve = random() < 0.5;
    this.#inputs = { 'max-comments': random.pick([1, 20, 20]), 'max-chunk-chars': random.pick([1500, 40_000]) };
  }

  /** One event, and the run that follows it. Returns the names of both, and the run's status. */
  async step(withFaults: boolean) {
    const events = (withFaults && this.random() < 0.6 && this.#decisions()) || this.#pushes();
    const event = this.random.pick(Object.keys(events));
    const before = this.github.repo.id('feature');
    this.#truth.left.clear();
    const { kind = withFaults ? this.random.pick(RUN_KINDS) : 'push', ...started } = events[event]() ?? {};
    if (this.github.repo.id('feature') !== before) this.#reviewed = undefined;
    return { event, kind, status: await this.#run(kind, started, withFaults) };
  }

  #pushes() {
    const { author, random } = this;
    const file = random.pick(author.files.filter((other) => !this.#frozen.has(other)));
    const rebase = () => author.rebase();
    if (!file) return { rebase };
    const rename = () => author.moveTo(file, 'src');
    if (isVendored(file)) return { rebase, rename };
    const name = random.pick(defectsIn(file));
    return {
      rebase,
      rename,
      'a defect': () => author.add(file, true),
      'clean code': () => author.add(file, false),
      'a fix or its revert': () => author.toggle(file),
      'a second defect on a line': () => (name ? author.addDefectBeside(name) : author.add(file, true)),
      ...(this.#reviewed && { 'no change': () => {} }),
    };
  }

  /** What people do about an open finding once they have seen the review. */
  #decisions() {
    const { author, github, random } = this;
    const [name, id] = random.pick([...(this.#reviewed ?? [])]) ?? [];
    if (!name) return undefined;
    const file = author.fileOf(name);
    const thread = github.threads.find(({ body }) => nameIn(body) === name);
    const decide = (action: () => object | undefined) => () => {
      this.#truth.decided.set(name, 'dismissed');
      this.#frozen.add(file);
      this.#reviewed = undefined;
      return action();
    };
    const say = (body: string, where?: typeof thread) => ({
      kind: 'comment',
      ...github.addComment('maintainer', body, where),
    });
    const resolve = () => {
      thread.resolvedBy = 'maintainer';
    };
    const failToFix = () => {
      author.failToFix(name);
      resolve();
    };
    const leave = () => {
      for (const other of defectsIn(file)) this.#truth.left.add(other);
      author.restore(file);
    };
    const canResolve = thread && !thread.resolvedBy && !isVendored(file);
    const isAsPosted =
      canResolve && github.repo.git('show', `${thread.commit}:${thread.path}`).includes(`${author.lineWith(name)}\n`);
    const isUnfrozen = !this.#frozen.has(file);
    return {
      'a dismiss command': decide(() => say(`/diffpool dismiss ${id} It is meant.`)),
      ...(thread && { 'a dismissal in a thread': decide(() => say('/diffpool dismiss It is meant.', thread)) }),
      ...(thread &&
        !isVendored(file) && { 'a withdrawal': () => ({ ...say('It is checked.', thread), kind: 'reply', name }) }),
      ...(isAsPosted && { Resolve: decide(resolve) }),
      ...(canResolve && isUnfrozen && { 'a failed fix and Resolve': failToFix }),
      ...(isUnfrozen && { 'a move to vendor/': () => author.moveTo(file, 'vendor'), 'a file leaves': leave }),
    };
  }

  async #run(kind: RunKind, started: RunOptions & { name?: string }, withFaults: boolean) {
    const { github, provider, random } = this;
    const isGitHubFlaky = withFaults && kind !== 'race' && random() < 0.3;
    const cancel = new AbortController();
    let callsLeft = kind === 'cancelled' ? 1 + Math.floor(random() * 10) : Number.POSITIVE_INFINITY;
    const countCall = () => --callsLeft <= 0 && cancel.abort();
    const ofProvider = withFaults ? providerFaults(random, provider.keys[0]) : () => undefined;
    const ofGitHub = isGitHubFlaky ? githubFaults(random) : () => undefined;
    const withdrawal = { reply: { stance: 'withdraw', message: 'Agreed.' } };
    provider.override = (request) => countCall() || ofProvider(request) || (request.isReply && withdrawal);
    github.fault = (call) => countCall() || ofGitHub(call);

    const runs = await Promise.all(this.#start(kind, { ...started, signal: cancel.signal }));
    await github.lateWrites();
    const answer = started.name && github.threads.find(({ body }) => nameIn(body) === started.name).replies.at(-1);
    if (answer?.author === github.viewer) {
      this.#truth.decided.set(started.name, 'withdrawn');
      this.#reviewed = undefined;
    }

    const written = JSON.stringify([runs.map((run) => ({ ...run, requests: [] })), github.comments, github.threads]);
    assert.ok(![...provider.keys, TOKEN].some((key) => written.includes(key)), 'a key leaked');
    for (const { failure } of runs) assert.doesNotMatch(failure, /unexpectedly/);
    this.#truth.checkSafety();
    const isFinished = runs.every(({ report }) => ['complete', 'skipped'].includes(report?.status));
    assert.ok(withFaults || isFinished, `a run without faults did not finish: ${runs[0].failure}`);
    const isInterrupted = kind === 'keyless' || cancel.signal.aborted;
    if (isGitHubFlaky) {
      this.#reviewed = undefined;
    } else if (isFinished && !isInterrupted) {
      this.#settle(runs[0]);
    } else {
      assert.notEqual(github.status(), 'pending', 'the status was left pending');
      if (this.#reviewed && isInterrupted) assert.equal(github.status(), this.#truth.status, 'a result was replaced');
      if (!isInterrupted && kind !== 'reply') this.#reviewed = undefined;
    }
    return runs[0].status || 'error';
  }

  #start(kind: RunKind, options: RunOptions) {
    const { github, provider } = this;
    const run = (inputs = {}, more = {}) =>
      runAction(github, provider, { ...this.#inputs, 'fail-on': 'high', ...inputs }, { ...options, ...more });
    if (kind === 'race') return [run(), run()];
    if (kind === 'cancelled') return [run({ full: this.#reviewed !== undefined })];
    if (kind === 'keyless') {
      const pull = { ...github.pull(), user: { login: 'dependabot[bot]' } };
      return [run({ 'api-keys': '' }, { payload: { pull_request: pull } })];
    }
    if (kind === 'without fail-on' && github.summary()) {
      return [run({ 'fail-on': '' }, github.addComment('maintainer', '/diffpool review'))];
    }
    return [run()];
  }

  #settle({ report, failure }: Awaited<ReturnType<typeof runAction>>) {
    this.#truth.checkResult(report);
    assert.equal(Boolean(failure), this.#truth.open.length > 0, 'the exit code is wrong');
    const open = report.findings.filter((finding) => finding.open);
    this.#reviewed = new Map(open.map(({ title, id }) => [nameIn(title), id]));
    this.#frozen.clear();
  }
}

/** Throws on a false status, a wrong state, a duplicate comment or a leaked key. The last step has no faults. */
export async function simulatePullRequest(seed: number, steps: number) {
  const random = seeded(seed);
  const author = new Author(random);
  const github = await startGitHub(author.repo);
  const provider = await startProvider({ seed });
  const simulation = new Simulation(random, author, github, provider);
  const results: { event: string; kind: string; status: string }[] = [];
  try {
    author.add(author.files[0], true);
    while (results.length < steps) results.push(await simulation.step(results.length < steps - 1));
    return results;
  } catch (cause) {
    throw new Error(`Seed ${seed}, step ${results.length}: ${cause.message}`, { cause });
  } finally {
    for (const resource of [github, provider, author.repo]) resource.close();
  }
}
