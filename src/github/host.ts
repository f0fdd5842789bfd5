import { join } from 'node:path';
import { openRemoteRange } from '../git/remote.js';
import { type History, NO_HISTORY } from '../history/history.js';
import { isFinished } from '../history/stored-state.js';
import type { Host, ReviewTarget } from '../host.js';
import { loadPriceTable } from '../llm/cost.js';
import { type CommitStatus, commitStatus, gateFailure, incompleteMessage } from '../report/gate.js';
import { buildReport, type Report } from '../report/report.js';
import { type RunResult, stateOf } from '../report/run-result.js';
import { headline, shortId, totals } from '../report/wording.js';
import type { ProgressListener } from '../review/coverage.js';
import { messageOf } from '../util/errors.js';
import { duringNextRequest } from '../util/network.js';
import { type ActionContext, repositoryName, runUrl } from './action-context.js';
import { loadFormData, loadUploader, uploadReport, writeReport } from './artifact.js';
import { failedForFindings, setCommitStatus } from './commit-status.js';
import { HistoryReader } from './history-reader.js';
import { readLessons } from './lessons.js';
import { Publisher, type PublishResult } from './publisher.js';
import { readPullRequest } from './pull-request.js';
import type { PullRequestRef } from './pull-request-history.js';
import type { Trigger } from './trigger.js';

/** Fetches a pull request, and publishes to its comments, the job summary, an artifact and a commit status. */
export class GitHubHost implements Host {
  readonly onProgress: ProgressListener;
  /** Missing when the run keeps no history, as with `comment: false`. */
  readonly history?: HistoryReader;
  #target?: Promise<ReviewTarget>;
  #head?: string;
  #outdated = false;
  #isPending = false;

  /** A run without secrets leaves the comments alone, unless a person's comment started it. */
  constructor(
    private readonly context: ActionContext,
    private readonly trigger: Trigger,
    private readonly ref: PullRequestRef,
    private readonly hasSecrets: boolean,
  ) {
    this.#head = trigger.head;
    const logProgress = context.runner.progress();
    this.onProgress = (share, files, totalFiles) => {
      logProgress(share, files, totalFiles);
      if (share < 1) preload(loadUploader, loadPriceTable);
    };
    // Created first, so that it reads the comments while git fetches.
    if (context.inputs.comment) this.history = new HistoryReader(ref);
  }

  open(): Promise<ReviewTarget> {
    this.#target ??= this.#fetch();
    return this.#target;
  }

  async readHistory(): Promise<History> {
    const { history } = this;
    await history?.initial;
    if (this.#isPending) preload(loadPriceTable, loadFormData);
    if (this.#isPending || history?.isStale) await history?.read();
    return history?.latest ?? NO_HISTORY;
  }

  async wasBlocked(): Promise<boolean> {
    const { context, ref } = this;
    if (!this.#head || !(await failedForFindings(context, ref.client, this.#head))) return false;
    context.runner.warn(
      "The pull request's fail-on is not known, and this commit failed before, so every posted finding counts. Rerun the pull request's own workflow, or set fail-on in the config file.",
    );
    return true;
  }

  onReviewStart(): void {
    this.#isPending = true;
    // Writes are sent in order, so this cannot overtake the final status.
    void this.setStatus({ state: 'pending', description: 'Reviewing' });
  }

  async publish(reviewed: RunResult): Promise<void> {
    const { runner, inputs, runtime } = this.context;
    preload(loadUploader);
    const { result, report, delivery, failure: historyFailure } = await this.#postComments(reviewed);

    const isHistoryUnknown = this.history !== undefined && !this.history.latest && (historyFailure || !this.hasSecrets);
    const status = isHistoryUnknown
      ? this.setErrorStatus('The earlier findings could not be read')
      : this.setStatus(commitStatus(stateOf(result)));
    const folder = await this.#writeReport(report);
    const reportPath = folder && join(folder, 'report.json');
    runner.setOutputs(report.status, { counts: report.counts, reportPath, cost: report.usage.cost });
    const [delivered] = await Promise.all([
      delivery,
      runner.writeSummary(report, result.rules.sources),
      folder && uploadReport(folder, inputs.name, inputs['retention-days'], runtime),
      status,
    ]);
    if (delivered === 'undelivered') runner.annotate(report);
    if (delivered === 'superseded') runner.notice('A newer commit has been reviewed, so the summary was not updated.');
    runner.info(`${headline(report)}. ${totals(report)}.`);

    const failure = historyFailure ?? gateFailure(report, result.record.gate);
    const incomplete = incompleteMessage(report);
    if (failure) runner.fail(failure);
    else if (incomplete) runner.warn(incomplete);
  }

  async setStatus(status: CommitStatus): Promise<void> {
    if (this.#head) await setCommitStatus(this.context, this.ref.client, this.#head, status);
  }

  /** A run that was cancelled or has no keys does not replace the result of a finished review, or what may be one. */
  async setErrorStatus(description = 'The review could not run'): Promise<void> {
    await this.history?.initial;
    const known = this.history?.latest ?? this.history?.first;
    if (this.context.cancelled.aborted || !this.hasSecrets) {
      if (isFinished(known?.state, this.#head ?? '')) return this.setStatus(commitStatus(known.state));
      if (this.history && !known && !this.#isPending) return;
    }
    await this.setStatus({ state: 'error', description });
  }

  async #fetch(): Promise<ReviewTarget> {
    const { trigger, ref } = this;
    const { runner, workflow, folders, inputs, runtime, scratch } = this.context;
    const credential = Buffer.from(`x-access-token:${inputs['github-token']}`).toString('base64');
    runtime.redactor.add(credential);
    const url = `${workflow.serverUrl}/${repositoryName(workflow)}`;
    const { signal } = runtime;
    const remote = {
      url,
      authorization: `basic ${credential}`,
      workspace: folders.workspace,
      scratch,
      signal,
      onFetching: () => void Promise.allSettled([loadUploader(), loadFormData()]),
    };
    const pullRequest = readPullRequest(ref.client, trigger).then((pull) => {
      // Set before the fetch ends, so that a failed fetch still gets a commit status.
      this.#head = pull.head;
      this.#outdated = pull.outdated;
      return pull;
    });
    // The config file is not known yet, so the lessons are read unless an input rules them out.
    const isReply = trigger.comment !== undefined && !trigger.comment.command;
    const mayLearn = this.hasSecrets && !isReply && inputs.learn !== false && inputs.verify !== false;
    const lessons = mayLearn
      ? pullRequest.then(
          () => readLessons(ref, runtime),
          () => [],
        )
      : undefined;
    const range = await openRemoteRange(remote, pullRequest);
    const { description } = await pullRequest;
    runner.info(`Reviewing ${shortId(range.mergeBase)}...${shortId(range.head)} of pull request ${trigger.number}.`);
    return { range, description, lessons };
  }

  async #postComments(result: RunResult): Promise<PublishResult> {
    const { history, trigger } = this;
    const { workflow, inputs, runtime } = this.context;
    const { log, redactor } = runtime;
    const { head, base } = result.record;
    const info = {
      name: inputs.name,
      repository: repositoryName(workflow),
      pullRequest: trigger.number,
      run: runUrl(workflow),
    };
    if (history && (this.hasSecrets || (trigger.comment && isFinished(history.latest?.state, head, base)))) {
      const target = { ...this.ref, head, rules: result.rules, log, redactor };
      return new Publisher(target, history, this.#outdated).publish(result, info);
    }
    return { result, report: redactor.redactAll(buildReport(result, { ...info, earlierRuns: [] }, false)) };
  }

  /** A full disk must not cost the outputs, the annotations and the job summary. */
  async #writeReport(report: Report): Promise<string | undefined> {
    const { runner, folders } = this.context;
    try {
      return await writeReport(report, folders.temp);
    } catch (error) {
      runner.warn(
        `The report could not be written (${messageOf(error)}), so there is no artifact. Free some disk space.`,
      );
      return undefined;
    }
  }
}

/** A failure is reported where the module is used. */
function preload(...loaders: (() => Promise<unknown>)[]): void {
  void duringNextRequest(() => Promise.allSettled(loaders.map((load) => load())));
}
