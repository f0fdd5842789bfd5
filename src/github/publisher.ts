import { type Dismissal, type History, NO_HISTORY } from '../history/history.js';
import type { State } from '../history/state.js';
import { buildReport, type Origin, type Outcome, type Report } from '../report/report.js';
import { messageOf } from '../support/errors.js';
import { GitHubError } from './client.js';
import { type Conversation, readConversation } from './conversation.js';
import { fitSummary, writeSummary } from './summary.js';
import { type Desk, postFindings, updateThreads } from './threads.js';

export interface Publication {
  report: Report;
  /** Whether the findings are on the pull request. If they should be and are not, they become annotations. */
  delivery?: 'posted' | 'undelivered' | 'superseded';
  /** Set when the run must fail, because it cannot know which findings are open. */
  failure?: string;
}

const KEPT_RUNS = 10;
// After writes that took this long, a newer run may have finished.
const RECHECK_AFTER_MS = 2000;

/** The pull request as the place where history is kept and findings are posted. */
export class Publisher {
  #early?: Promise<History>;
  #first?: Conversation;
  #latest?: Conversation;
  #unreadable = '';

  /** `dismissals` come from the event, and may be newer than what GitHub lists. */
  constructor(
    private readonly desk: Omit<Desk, 'head'>,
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
  async publish(outcome: Outcome, origin: Omit<Origin, 'earlierRuns'>, outdated: boolean): Promise<Publication> {
    const desk = { ...this.desk, head: outcome.head };
    const { log, redactor } = desk;
    const kept = outcome.files.some(({ status }) => status === 'unchanged')
      ? (this.#latest ?? this.#first)?.state?.earlierRuns
      : undefined;
    const earlierRuns = kept?.filter((url) => url.startsWith(origin.run?.replace(/runs\/.*/, '') ?? '')) ?? [];
    const report = (posted: boolean): Report =>
      redactor.redactAll(buildReport(outcome, { ...origin, earlierRuns }, posted));
    let conversation = this.#latest;
    if (!conversation) {
      const failure = `The pull request's comments cannot be read (${this.#unreadable}), so nothing was posted. Run again, or check that github-token has "pull-requests: write".`;
      return { report: report(false), delivery: 'undelivered', failure };
    }
    if (this.#isSuperseded(conversation, outcome.head, outdated))
      return { report: report(false), delivery: 'superseded' };

    const { entries, unposted } = outcome.ledger;
    try {
      const start = performance.now();
      await postFindings(desk, entries, outcome.rules.maxComments);
      await updateThreads(desk, entries, conversation.threads);
      if (performance.now() - start > RECHECK_AFTER_MS) conversation = await readConversation(desk);
      if (this.#isSuperseded(conversation, outcome.head, outdated))
        return { report: report(true), delivery: 'superseded' };
      const runs = [
        ...earlierRuns,
        ...(origin.run && unposted.some(({ discardedFor }) => !discardedFor) ? [origin.run] : []),
      ];
      const findings = redactor.redactAll(entries.map(({ tracked }) => tracked));
      const state: State = {
        version: 1,
        head: outcome.head,
        ...outcome.progress,
        findings,
        earlierRuns: [...new Set(runs)].slice(-KEPT_RUNS),
      };
      const posted = report(true);
      await writeSummary(desk, fitSummary(posted, state), conversation.summaryId);
      return { report: posted, delivery: 'posted' };
    } catch (error) {
      if (!(error instanceof GitHubError)) throw error;
      const remedy = error.forbidden ? 'Give the job "pull-requests: write", or set "comment: false".' : 'Run again.';
      log.warn(
        `The pull request could not be written to (${error.message}), so the findings are in annotations and the job summary. ${remedy}`,
      );
      return { report: report(false), delivery: 'undelivered' };
    }
  }

  /** A slow run must not overwrite the summary of a newer commit. */
  #isSuperseded({ head: current, state }: Conversation, head: string, outdated: boolean): boolean {
    if (current === head || !state || state.head === head) return false;
    return outdated || state.head === current || state.head !== this.#first?.state?.head;
  }

  async #read(): Promise<History> {
    try {
      this.#latest = await readConversation(this.desk);
      this.#first ??= this.#latest;
      return { ...this.#latest, dismissals: [...this.#latest.dismissals, ...this.dismissals] };
    } catch (error) {
      this.#latest = undefined;
      this.#unreadable = messageOf(error);
      return NO_HISTORY;
    }
  }
}
