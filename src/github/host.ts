// One workflow step on one pull request: open it, review it, and deliver the result.
import { join } from 'node:path';
import { readModels } from '../config/models.js';
import type { Inputs } from '../config/schema.js';
import { openRemoteRange } from '../git/remote.js';
import type { CommitRange } from '../git/repository.js';
import { NO_HISTORY } from '../history/history.js';
import { runPipeline } from '../pipeline.js';
import { buildReport, failureOf, type RunResult } from '../report/report.js';
import { headline, tally } from '../report/wording.js';
import { UserError } from '../util/errors.js';
import type { Runtime } from '../util/runtime.js';
import { shorten } from '../util/text.js';
import { preloadUploader, uploadReport, writeReport } from './artifact.js';
import { GitHubClient } from './client.js';
import { keylessOutcome, NO_SECRETS } from './no-secrets.js';
import { Publisher, type PublishResult } from './publisher.js';
import { type PullRequest, readPullRequest, setStatus, writers } from './pull-request.js';
import type { ActionsRunner, Environment } from './runner.js';
import type { Trigger } from './trigger.js';

export interface ActionContext {
  runner: ActionsRunner;
  env: Environment;
  inputs: Inputs;
  trigger: Trigger;
  runtime: Runtime;
  scratch: string;
  cancelled: AbortSignal;
}

// Loading blocks the process, so requests are first given time to leave, and a quick model time to answer.
const PRELOAD_AFTER_MS = { model: 150, history: 3 };

export class GitHubHost {
  readonly #client: GitHubClient;
  readonly #token: string;
  readonly #runUrl: string;
  #head?: string;

  constructor(private readonly setting: ActionContext) {
    const { env, inputs, runtime, cancelled } = setting;
    const token = inputs['github-token'];
    if (!token) throw new UserError("github-token is empty. Leave it out to use the job's own token.");
    const [owner = '', repo = ''] = env.GITHUB_REPOSITORY.split('/');
    this.#token = token;
    this.#client = new GitHubClient({
      ...runtime,
      token,
      apiUrl: env.GITHUB_API_URL,
      graphqlUrl: env.GITHUB_GRAPHQL_URL,
      repo: { owner, repo },
      cancelled,
    });
    this.#runUrl = `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}/actions/runs/${env.GITHUB_RUN_ID}`;
    this.#head = setting.trigger.head;
  }

  async run(): Promise<void> {
    const { runner, trigger } = this.setting;
    const canWrite = writers(this.#client);
    if (trigger.commander !== undefined && !(await canWrite(trigger.commander)))
      return runner.skip('Only people with write access can give /diffpool commands.');
    try {
      await this.#review(canWrite);
    } catch (error) {
      await this.#setStatus('error', 'The review could not run');
      throw error;
    }
  }

  async #review(canWrite: (login: string) => Promise<boolean>): Promise<void> {
    const { runner, env, inputs, trigger, runtime } = this.setting;
    const noSecrets = trigger.withoutSecrets && !inputs['api-keys'] ? NO_SECRETS[trigger.withoutSecrets] : undefined;
    const candidates = noSecrets ? [] : readModels(inputs);
    const target = { ...runtime, client: this.#client, number: trigger.number, name: inputs.name, canWrite };
    const publisher = inputs.comment && !noSecrets ? new Publisher(target, trigger.dismissals) : undefined;

    const { range, about, outdated } = await this.#open();
    runner.info(
      `Reviewing ${range.mergeBase.slice(0, 7)}...${range.head.slice(0, 7)} of pull request ${trigger.number}.`,
    );

    if (noSecrets) runner.notice(`Not reviewed: ${noSecrets}.`);
    const readHistory = publisher?.readHistory ?? (async () => NO_HISTORY);
    const job = {
      inputs: { ...inputs, full: inputs.full || trigger.full },
      candidates,
      range,
      about,
      readHistory,
      onProgress: runner.progress(),
      onIdle: (on: 'model' | 'history') => preloadUploader(PRELOAD_AFTER_MS[on]),
    };
    const outcome = noSecrets ? await keylessOutcome(range, inputs, noSecrets) : await runPipeline(job, runtime);

    const origin = {
      name: inputs.name,
      repository: env.GITHUB_REPOSITORY,
      pullRequest: trigger.number,
      run: this.#runUrl,
    };
    const unposted = (): PublishResult => ({
      report: runtime.redactor.redactAll(buildReport(outcome, { ...origin, earlierRuns: [] }, false)),
    });
    await this.#deliver(outcome, (await publisher?.publish(outcome, origin, outdated)) ?? unposted());
  }

  async #open(): Promise<PullRequest & { range: CommitRange }> {
    const { env, trigger, runtime, scratch } = this.setting;
    const credential = Buffer.from(`x-access-token:${this.#token}`).toString('base64');
    runtime.redactor.add(credential);
    const url = `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}`;
    const remote = { url, authorization: `basic ${credential}`, workspace: env.GITHUB_WORKSPACE, scratch };
    const pull = readPullRequest(this.#client, trigger).then((read) => {
      this.#head = read.head;
      return read;
    });
    return { range: await openRemoteRange({ ...remote, signal: runtime.signal }, pull), ...(await pull) };
  }

  async #deliver({ rules }: RunResult, { report, delivery, failure: unknownHistory }: PublishResult): Promise<void> {
    const { runner, env, inputs, runtime } = this.setting;
    const folder = await writeReport(report, env.RUNNER_TEMP);
    const failure = unknownHistory ?? failureOf(report, rules.failOn, inputs['fail-on-incomplete']);
    runner.setOutputs(report.status, report.counts, join(folder, 'report.json'));
    const [delivered] = await Promise.all([
      delivery,
      runner.writeSummary(report),
      uploadReport(folder, inputs.name, inputs['retention-days'], runtime),
      this.#setStatus(failure ? 'failure' : 'success', headline(report)),
    ]);
    if (delivered === 'undelivered') runner.annotate(report);
    if (delivered === 'superseded') runner.notice('A newer commit has been reviewed, so the summary is left alone.');
    runner.info(`${headline(report)}. ${tally(report)}.`);
    if (failure) runner.fail(failure);
    else if (report.status === 'partial' || report.status === 'unavailable')
      runner.warn(`${failureOf(report, 'none', true)}`);
  }

  async #setStatus(state: 'success' | 'failure' | 'error', description: string): Promise<void> {
    const { inputs, runner } = this.setting;
    if (!this.#head || !inputs.comment) return;
    const trouble = await setStatus(this.#client, {
      sha: this.#head,
      context: inputs.name,
      state,
      description: shorten(description, 140),
      target_url: this.#runUrl,
    });
    if (trouble) runner.warn(trouble);
  }
}
