import type { ModelConfig } from '../config/models.js';
import type { Rules } from '../config/rules.js';
import type { ChangedFile } from '../diff/changes.js';
import type { Finding } from '../findings/finding.js';
import { FindingLocator, pathsToRead } from '../findings/locator.js';
import { CHECK_INSTRUCTIONS, REVIEW_INSTRUCTIONS } from '../prompts/instructions.js';
import type { ChangeSet } from '../review/change-set.js';
import type { RecheckTarget, ReviewResult } from '../review/review-change.js';
import { digest } from '../util/hash.js';
import { changeHash, changePart, reviewedBy } from './change-hashes.js';
import { earlierFindings, type History } from './history.js';
import { type ReconcileInput, type Reconciliation, reconcile } from './reconcile.js';
import type { StoredState } from './stored-state.js';

/** Compares a change with what earlier runs made of it. */
export class ReviewCache {
  readonly #marks: Map<ChangedFile, string>;
  /** A hash of the whole change, which a clean rebase leaves as it is. */
  readonly #change: string;

  /** Keys, endpoints, fallbacks and limits are no part of what shapes a review. */
  constructor(
    private readonly change: ChangeSet,
    private readonly rules: Rules,
    first: ModelConfig | undefined,
    private readonly before: History,
  ) {
    const { reviewable, guidelines, files } = change;
    const settings = [first?.model, first?.temperature, first?.effort, rules.minSeverity, rules.verify];
    const shape = digest([settings, REVIEW_INSTRUCTIONS, CHECK_INSTRUCTIONS, guidelines.general], 16);
    this.#marks = new Map(reviewable.map((file) => [file, changeHash(file, shape + guidelines.scoped([file.path]))]));
    const parts = files.map((file) => changePart(this.#marks.get(file) ?? '') || file.path);
    this.#change = digest(parts, 10);
  }

  /** The files whose change had been reviewed before this run, or by another run since. */
  known(since?: History): Set<ChangedFile> {
    const tests = [this.before, since].map((history) => reviewedBy(history?.state?.reviewed ?? []));
    return new Set([...this.#marks].filter(([, mark]) => tests.some((test) => test(mark))).map(([file]) => file));
  }

  /** The open findings whose evidence may have changed since they were last checked. */
  async recheckTargets(): Promise<RecheckTarget[]> {
    if (!this.rules.verify || this.before.state?.checked === this.#change) return [];
    const open = earlierFindings(this.before).filter(({ state, byRule }) => state === 'open' && !byRule);
    const locator = await this.#locator(open);
    return open.flatMap((tracked) => {
      const place = locator.locate(tracked);
      const { id, title, body, evidence } = tracked;
      return place?.intact ? { ...place, id, title, body, evidence } : [];
    });
  }

  /** Sets this run's findings against the earlier ones, as `now` has them. */
  async settle(
    now: History,
    seen: { findings: Finding[] } & Pick<ReconcileInput, 'rechecks' | 'isConclusive' | 'head'>,
  ): Promise<Reconciliation> {
    const earlier = earlierFindings({ ...now, state: now.state ?? this.before.state });
    const locator = await this.#locator([...earlier, ...seen.findings]);
    return reconcile({ ...seen, earlier, locator, dismissals: now.dismissals, minSeverity: this.rules.minSeverity });
  }

  /** What the next run need not do again. */
  progress(now: History, { coverage, rechecks }: ReviewResult): Pick<StoredState, 'reviewed' | 'checked'> {
    const known = this.known(now);
    const done = [...this.#marks].filter(([file]) => known.has(file) || coverage.isReviewed(file));
    const unchecked = [...rechecks.values()].some(({ check }) => check?.result === 'unverified');
    return { reviewed: done.map(([, mark]) => mark), checked: unchecked ? undefined : this.#change };
  }

  async #locator(findings: readonly { path: string }[]): Promise<FindingLocator> {
    const { files, headFiles } = this.change;
    return new FindingLocator(files, await headFiles.linesOf(pathsToRead(findings, files)));
  }
}
