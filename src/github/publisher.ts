import { type Dismissal, type History, NO_HISTORY } from '../history/history.js';
import type { StoredState } from '../history/stored-state.js';
import { buildReport, type Report, type RunInfo, type RunResult } from '../report/report.js';
import { messageOf } from '../util/errors.js';
import { GitHubError } from './client.js';
import { type PullRequestHistory, readPullRequestHistory } from './pull-request-history.js';
import { fitSummary, writeSummary } from './summary.js';
import { type PostingTarget, postFindings, updateThreads } from './threads.js';

/** Findings that are `undelivered` become annotations. */
type Delivery = 'posted' | 'undelivered' | 'superseded';

type RunOrigin = Omit<RunInfo, 'earlierRuns'> & { run: string };

export interface PublishResult {
  report: Report;
  delivery?: Delivery | Promise<Delivery>;
  /** Set when the run must fail, because it cannot know which findings are open. */
  failure?: string;
}

const KEPT_RUNS = 10;
// After writes that took this long, a newer run may have finished.
const RECHECK_AFTER_MS = 2000;

/** The pull request as the place where history is kept and findings are posted. */
export class Publisher {
  #early?: Promise<History>;
  #first?: PullRequestHistory;
  #latest?: PullRequestHistory;
  #unreadable = '';

  /** `dismissals` come from the event, and may be newer than what GitHub lists. */
  constructor(
    private readonly target: Omit<PostingTarget, 'head'>,
    private readonly dismissals: Dismissal[],
  ) {
    // Read while git is still fetching.
    this.#early = this.#read();
  }

  readonly readHistory = (): Promise<History> => {
    const history = this.#early ?? this.#read();
    this.#early = undefined;
    return history;
  };

  /** `outdated` says that the pull request had moved on before this run began. */
  async publish(outcome: RunResult, origin: RunOrigin, outdated: boolean): Promise<PublishResult> {
    const target = { ...this.target, head: outcome.head };
    const earlierRuns = this.#earlierRuns(outcome, origin);
    const report = (posted: boolean): Report =>
      target.redactor.redactAll(buildReport(outcome, { ...origin, earlierRuns }, posted));
    const ended = (delivery: Delivery): PublishResult => ({ report: report(delivery === 'posted'), delivery });
    let history = this.#latest;
    if (!history) {
      const failure = `The pull request's comments cannot be read (${this.#unreadable}), so nothing was posted. Run again, or check that github-token has "pull-requests: write".`;
      return { ...ended('undelivered'), failure };
    }
    if (this.#isSuperseded(history, outcome.head, outdated)) return ended('superseded');

    try {
      const start = performance.now();
      await postFindings(target, outcome.reconciliation.entries, outcome.rules.maxComments);
      await updateThreads(target, outcome.reconciliation.entries, history.threads);
      if (performance.now() - start > RECHECK_AFTER_MS) history = await readPullRequestHistory(target);
    } catch (error) {
      return ended(this.#refused(error));
    }
    if (this.#isSuperseded(history, outcome.head, outdated)) return ended('superseded');

    const posted = report(true);
    const body = fitSummary(target.name, posted, target.redactor.redactAll(stateOf(outcome, earlierRuns, origin.run)));
    const delivery = writeSummary(target, body, history.summaryId).then(
      (): Delivery => 'posted',
      (error) => this.#refused(error),
    );
    // The report is final, and can be uploaded meanwhile, unless a finding has no other place than the summary.
    return posted.findings.some(({ placement }) => placement === 'summary')
      ? ended(await delivery)
      : { report: posted, delivery };
  }

  #earlierRuns({ files }: RunResult, { run }: RunOrigin): string[] {
    const stored = files.some(({ status }) => status === 'unchanged')
      ? (this.#latest ?? this.#first)?.state?.earlierRuns
      : [];
    return stored?.filter((url) => url.startsWith(run.replace(/runs\/\d+$/, ''))) ?? [];
  }

  #refused(error: unknown): Delivery {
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
  #isSuperseded({ head: current, state }: PullRequestHistory, head: string, outdated: boolean): boolean {
    if (current === head || !state || state.head === head) return false;
    return outdated || state.head === current || state.head !== this.#first?.state?.head;
  }

  async #read(): Promise<History> {
    try {
      this.#latest = await readPullRequestHistory(this.target);
      this.#first ??= this.#latest;
      return { ...this.#latest, dismissals: [...this.#latest.dismissals, ...this.dismissals] };
    } catch (error) {
      this.#latest = undefined;
      this.#unreadable = messageOf(error);
      return NO_HISTORY;
    }
  }
}

function stateOf({ head, progress, reconciliation }: RunResult, earlierRuns: string[], run: string): StoredState {
  const holdsUnposted = reconciliation.unposted.some(({ discardedFor }) => !discardedFor);
  const runs = new Set([...earlierRuns, ...(holdsUnposted ? [run] : [])]);
  const findings = reconciliation.entries.map(({ tracked }) => tracked);
  return { version: 1, head, ...progress, findings, earlierRuns: [...runs].slice(-KEPT_RUNS) };
}
