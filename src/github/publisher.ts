import type { Dismissal } from '../findings/states.js';
import type { ReconciledFinding } from '../findings/tracked-finding.js';
import { type History, NO_HISTORY } from '../history/history.js';
import type { StoredState } from '../history/stored-state.js';
import { buildReport, type Report, type RunInfo } from '../report/report.js';
import type { RunResult } from '../report/run-result.js';
import { messageOf } from '../util/errors.js';
import { GitHubError } from './client.js';
import { type PostingTarget, postFindings } from './post-findings.js';
import { type PullRequestHistory, readPullRequestHistory } from './pull-request-history.js';
import { fitSummary, writeSummary } from './summary.js';
import { updateThreads } from './threads.js';

/** Findings that are `undelivered` become annotations. */
type Delivery = 'posted' | 'undelivered' | 'superseded';

type WorkflowRunInfo = Omit<RunInfo, 'earlierRuns'> & { readonly run: string };

export interface PublishResult {
  readonly report: Report;
  readonly delivery?: Delivery | Promise<Delivery>;
  /** Set when the run must fail because it cannot know which findings are open. */
  readonly failure?: string;
}

const MAX_EARLIER_RUNS = 10;
// If posting took longer than this, a newer run may have finished in the meantime.
const REREAD_AFTER_MS = 2000;

/** Reads history from a pull request's comments, and posts findings and the summary there. */
export class Publisher {
  #prefetched?: Promise<History>;
  #first?: PullRequestHistory;
  #latest?: PullRequestHistory;
  #readError = '';

  /** `dismissals` come from the event, and may be newer than the comments that GitHub lists. */
  constructor(
    private readonly target: Omit<PostingTarget, 'head'>,
    private readonly dismissals: readonly Dismissal[],
  ) {
    this.#prefetched = this.#read();
  }

  readHistory(): Promise<History> {
    const history = this.#prefetched ?? this.#read();
    this.#prefetched = undefined;
    return history;
  }

  /** `outdated` means that the pull request already had a newer commit when this run began. */
  async publish(result: RunResult, info: WorkflowRunInfo, outdated: boolean): Promise<PublishResult> {
    const { head } = result.range;
    const target = { ...this.target, head };
    const earlierRuns = this.#earlierRuns(result, info);
    const finish = (final: RunResult, delivery: Delivery): PublishResult => ({
      report: target.redactor.redactAll(buildReport(final, { ...info, earlierRuns }, delivery === 'posted')),
      delivery,
    });
    let history = this.#latest;
    if (!history) {
      const failure = `The pull request's comments cannot be read (${this.#readError}), so nothing was posted. Run again, or check that github-token has "pull-requests: write".`;
      return { ...finish(result, 'undelivered'), failure };
    }
    if (this.#isSuperseded(history, head, outdated)) return finish(result, 'superseded');

    const start = performance.now();
    const posted = await postFindings(target, result.findings.entries, result.rules.maxComments);
    if (posted.error) return finish(withEntries(result, posted.entries), this.#writeFailed(posted.error));
    const updated = withEntries(result, await updateThreads(target, posted.entries, history.threads));
    try {
      if (performance.now() - start > REREAD_AFTER_MS) history = await readPullRequestHistory(target);
    } catch (error) {
      return finish(updated, this.#writeFailed(error));
    }
    if (this.#isSuperseded(history, head, outdated)) return finish(updated, 'superseded');

    const { report } = finish(updated, 'posted');
    const state = target.redactor.redactAll(stateToStore(updated, earlierRuns, info.run));
    const delivery = writeSummary(target, fitSummary(target.name, report, state), history.summaryId).then(
      (): Delivery => 'posted',
      (error) => this.#writeFailed(error),
    );
    // The report can be uploaded while the summary is written, unless a finding's placement depends on that write.
    const dependsOnSummary = report.findings.some(({ placement }) => placement === 'summary');
    return dependsOnSummary ? finish(updated, await delivery) : { report, delivery };
  }

  #earlierRuns({ statuses }: RunResult, { run }: WorkflowRunInfo): string[] {
    if (!statuses.files.some(({ status }) => status === 'unchanged')) return [];
    const stored = (this.#latest ?? this.#first)?.state?.earlierRuns ?? [];
    const actionsUrl = run.replace(/runs\/\d+$/, '');
    return stored.filter((url) => url.startsWith(actionsUrl));
  }

  #writeFailed(error: unknown): Delivery {
    const remedy =
      error instanceof GitHubError && error.forbidden
        ? 'Give the job "pull-requests: write", or set "comment: false".'
        : 'Run again.';
    this.target.log.warn(
      `The pull request could not be written to (${messageOf(error)}), so the findings are in annotations and the job summary. ${remedy}`,
    );
    return 'undelivered';
  }

  /** A slow run must not overwrite the summary of a newer commit. */
  #isSuperseded({ head: currentHead, state }: PullRequestHistory, head: string, outdated: boolean): boolean {
    if (currentHead === head || !state || state.head === head) return false;
    return outdated || state.head === currentHead || state.head !== this.#first?.state?.head;
  }

  async #read(): Promise<History> {
    try {
      this.#latest = await readPullRequestHistory(this.target);
      this.#first ??= this.#latest;
      return { ...this.#latest, dismissals: [...this.#latest.dismissals, ...this.dismissals] };
    } catch (error) {
      this.#latest = undefined;
      this.#readError = messageOf(error);
      return NO_HISTORY;
    }
  }
}

function withEntries(result: RunResult, entries: readonly ReconciledFinding[]): RunResult {
  return { ...result, findings: { ...result.findings, entries } };
}

function stateToStore({ range, progress, findings }: RunResult, earlierRuns: string[], run: string): StoredState {
  const hasUnposted = findings.unposted.some(({ discardedFor }) => !discardedFor);
  const runs = new Set(hasUnposted ? [...earlierRuns, run] : earlierRuns);
  return {
    version: 1,
    head: range.head,
    ...progress,
    findings: findings.entries.map(({ tracked }) => tracked),
    earlierRuns: [...runs].slice(-MAX_EARLIER_RUNS),
  };
}
