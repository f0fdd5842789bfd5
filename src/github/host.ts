import { join } from 'node:path';
import { openRemoteRange } from '../git/remote.js';
import { type History, NO_HISTORY } from '../history/history.js';
import type { Host, ReviewTarget } from '../host.js';
import { gateFailure, incompleteMessage } from '../report/gate.js';
import { buildReport } from '../report/report.js';
import type { RunResult } from '../report/run-result.js';
import { headline, shortId, totals } from '../report/wording.js';
import type { ProgressListener } from '../review/coverage.js';
import { UserError } from '../util/errors.js';
import { shorten } from '../util/text.js';
import type { ActionContext } from './action-context.js';
import { loadUploader, uploadReport, writeReport } from './artifact.js';
import { GitHubClient } from './client.js';
import { Publisher, type PublishResult } from './publisher.js';
import { type CommitStatus, readPullRequest, setCommitStatus, writeAccessChecker } from './pull-request.js';

const MAX_STATUS_CHARS = 140;

/** Fetches a pull request, and publishes to its comments, the job summary, an artifact and a commit status. */
export class GitHubHost implements Host {
  readonly onProgress: ProgressListener;
  readonly canWrite: (login: string) => Promise<boolean>;
  readonly #client: GitHubClient;
  readonly #token: string;
  readonly #repository: string;
  readonly #runUrl: string;
  #publisher?: Publisher;
  #head?: string;
  #outdated = false;

  constructor(
    private readonly context: ActionContext,
    private readonly options: { postComments: boolean },
  ) {
    const { runner, workflow, inputs, trigger, runtime, cancelled } = context;
    const { repo, apiUrl, graphqlUrl } = workflow;
    const token = inputs['github-token'];
    if (!token) throw new UserError("github-token is empty. Leave it out to use the job's own token.");
    const { clock, log } = runtime;
    this.#token = token;
    this.#client = new GitHubClient({ token, apiUrl, graphqlUrl, repo, clock, log, cancelled });
    this.#repository = `${repo.owner}/${repo.repo}`;
    this.#runUrl = `${workflow.serverUrl}/${this.#repository}/actions/runs/${workflow.runId}`;
    this.#head = trigger.head;
    this.canWrite = writeAccessChecker(this.#client);
    this.onProgress = runner.progress();
  }

  async open(): Promise<ReviewTarget> {
    const { runner, workflow, folders, inputs, trigger, runtime, scratch } = this.context;
    const { log, redactor, signal } = runtime;
    if (this.options.postComments) {
      const { number, dismissals } = trigger;
      const target = { client: this.#client, number, name: inputs.name, canWrite: this.canWrite, log, redactor };
      // Created first, so that it reads the comments while git fetches.
      this.#publisher = new Publisher(target, dismissals);
    }

    const credential = Buffer.from(`x-access-token:${this.#token}`).toString('base64');
    redactor.add(credential);
    const url = `${workflow.serverUrl}/${this.#repository}`;
    const remote = { url, authorization: `basic ${credential}`, workspace: folders.workspace, scratch, signal };
    const pullRequest = readPullRequest(this.#client, trigger).then((pull) => {
      // Set before the fetch ends, so that a failed fetch still gets a commit status.
      this.#head = pull.head;
      this.#outdated = pull.outdated;
      return pull;
    });
    const range = await openRemoteRange(remote, pullRequest);
    const { description } = await pullRequest;
    runner.info(`Reviewing ${shortId(range.mergeBase)}...${shortId(range.head)} of pull request ${trigger.number}.`);
    return { range, description };
  }

  async readHistory(): Promise<History> {
    return this.#publisher?.readHistory() ?? NO_HISTORY;
  }

  async publish(result: RunResult): Promise<void> {
    const { runner, folders, inputs, runtime } = this.context;
    // The uploader is large, so it loads while the comments are posted. The upload reports a failure to load.
    loadUploader().catch(() => {});
    const { report, delivery, failure: historyFailure } = await this.#postComments(result);

    const folder = await writeReport(report, folders.temp);
    const failure = historyFailure ?? gateFailure(report, result.rules.failOn, inputs['fail-on-incomplete']);
    runner.setOutputs(report.status, report.counts, join(folder, 'report.json'));
    const [delivered] = await Promise.all([
      delivery,
      runner.writeSummary(report, result.rules.sources),
      uploadReport(folder, inputs.name, inputs['retention-days'], runtime),
      this.setStatus(failure ? 'failure' : 'success', headline(report)),
    ]);
    if (delivered === 'undelivered') runner.annotate(report);
    if (delivered === 'superseded') runner.notice('A newer commit has been reviewed, so the summary was not updated.');
    runner.info(`${headline(report)}. ${totals(report)}.`);

    const incomplete = incompleteMessage(report);
    if (failure) runner.fail(failure);
    else if (incomplete) runner.warn(incomplete);
  }

  async setStatus(state: CommitStatus['state'], description: string): Promise<void> {
    const { inputs, runner } = this.context;
    if (!this.#head || !inputs.comment) return;
    const warning = await setCommitStatus(this.#client, {
      sha: this.#head,
      context: inputs.name,
      state,
      description: shorten(description, MAX_STATUS_CHARS),
      target_url: this.#runUrl,
    });
    if (warning) runner.warn(warning);
  }

  async #postComments(result: RunResult): Promise<PublishResult> {
    const { inputs, trigger, runtime } = this.context;
    const info = { name: inputs.name, repository: this.#repository, pullRequest: trigger.number, run: this.#runUrl };
    if (this.#publisher) return this.#publisher.publish(result, info, this.#outdated);
    return { report: runtime.redactor.redactAll(buildReport(result, { ...info, earlierRuns: [] }, false)) };
  }
}
