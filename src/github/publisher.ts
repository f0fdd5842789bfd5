import type { ReconciledFinding } from '../findings/tracked-finding.js';
import { buildReport, type Report, type RunInfo } from '../report/report.js';
import { type RunResult, stateOf } from '../report/run-result.js';
import { messageOf } from '../util/errors.js';
import { GitHubError } from './errors.js';
import type { HistoryReader } from './history-reader.js';
import { type PostingTarget, postFindings } from './post-findings.js';
import type { PullRequestHistory } from './pull-request-history.js';
import { mergeWithOtherRuns } from './races.js';
import { fitSummary, writeSummary } from './summary.js';
import { updateThreads } from './threads.js';

/** Findings that are `undelivered` become annotations. */
type Delivery = 'posted' | 'undelivered' | 'superseded';

type WorkflowRunInfo = Omit<RunInfo, 'earlierRuns'> & { readonly run: string };

export interface PublishResult {
  /** The result with each finding where it ended up. */
  readonly result: RunResult;
  readonly report: Report;
  readonly delivery?: Delivery | Promise<Delivery>;
  /** Set when the run must fail because it cannot know which findings are open. */
  readonly failure?: string;
}

/** Posts a run's findings and its summary on the pull request. */
export class Publisher {
  constructor(
    private readonly target: PostingTarget,
    private readonly reader: HistoryReader,
    /** The pull request already had a newer commit when this run began. */
    private readonly outdated: boolean,
  ) {}

  async publish(result: RunResult, info: WorkflowRunInfo): Promise<PublishResult> {
    const { target, reader } = this;
    const earlierRuns = this.#earlierRuns(result, info);
    const finish = (entries: readonly ReconciledFinding[], delivery: Delivery): PublishResult => {
      const final = { ...result, findings: { ...result.findings, entries } };
      const report = target.redactor.redactAll(buildReport(final, { ...info, earlierRuns }, delivery === 'posted'));
      return { result: final, report, delivery };
    };
    const before = reader.latest;
    if (!before) {
      const failure = `The pull request's comments cannot be read (${reader.error}), so nothing was posted. Run again, or check that github-token has "pull-requests: write".`;
      return { ...finish(result.findings.entries, 'undelivered'), failure };
    }
    if (this.#isSuperseded(before)) return finish(result.findings.entries, 'superseded');

    const posted = await postFindings(target, result.findings.entries);
    if (posted.error) return finish(posted.entries, this.#writeFailed(posted.error));
    const updated = await updateThreads(target, posted.entries, before.threads);
    const hasNewThreads = updated.some(({ tracked, url }) => tracked.placement === 'inline' && !url);
    const history = hasNewThreads || reader.isStale ? await reader.read() : before;
    if (!history) return finish(updated, this.#writeFailed(reader.error));
    if (this.#isSuperseded(history)) return finish(updated, 'superseded');

    const entries = await mergeWithOtherRuns(target, updated, history);
    const published = finish(entries, 'posted');
    const state = target.redactor.redactAll(stateOf(published.result, earlierRuns));
    const delivery = writeSummary(target, fitSummary(target.name, published.report, state), history.summaryIds).then(
      (): Delivery => 'posted',
      (error) => this.#writeFailed(error),
    );
    // The report can be uploaded while the summary is written, unless a finding's placement depends on that write.
    const dependsOnSummary = published.report.findings.some(({ placement }) => placement === 'summary');
    return dependsOnSummary ? finish(entries, await delivery) : { ...published, delivery };
  }

  #earlierRuns({ files }: RunResult, { run }: WorkflowRunInfo): string[] {
    if (!files.some(({ status }) => status === 'unchanged')) return [];
    const stored = (this.reader.latest ?? this.reader.first)?.state?.earlierRuns ?? [];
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
  #isSuperseded({ head: currentHead, state }: PullRequestHistory): boolean {
    const { head } = this.target;
    if (currentHead === head || !state || state.head === head) return false;
    return this.outdated || state.head === currentHead || state.head !== this.reader.first?.state?.head;
  }
}
