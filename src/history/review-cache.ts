import type { ModelConfig } from '../config/models.js';
import type { Rules } from '../config/rules.js';
import type { ChangedFile } from '../diff/changes.js';
import { loadLocator } from '../findings/locator.js';
import { CHECK_INSTRUCTIONS, REVIEW_INSTRUCTIONS } from '../prompts/instructions.js';
import type { ChangeSet } from '../review/change-set.js';
import type { RecheckTarget, ReviewResult } from '../review/review-change.js';
import { digest } from '../util/hash.js';
import { changeHash, changePart, reviewedBy } from './change-hashes.js';
import { earlierFindings, type History } from './history.js';
import type { ReviewProgress } from './stored-state.js';

/** Knows which parts of a change earlier runs have already reviewed. */
export class ReviewCache {
  readonly #fileHashes: ReadonlyMap<ChangedFile, string>;
  /** A hash of the whole change. A clean rebase does not alter it. */
  readonly #changeHash: string;

  /** With `full`, every file is reviewed again. */
  constructor(
    private readonly change: ChangeSet,
    private readonly rules: Rules,
    model: ModelConfig | undefined,
    private readonly before: History,
    private readonly full: boolean,
  ) {
    const { reviewable, guidelines, files } = change;
    // Keys, endpoints, fallbacks and limits are left out, so that changing them costs no new review.
    const settings = [model?.model, model?.temperature, model?.effort, rules.minSeverity, rules.verify];
    const settingsHash = digest([settings, REVIEW_INSTRUCTIONS, CHECK_INSTRUCTIONS, guidelines.general], 16);
    this.#fileHashes = new Map(
      reviewable.map((file) => [file, changeHash(file, settingsHash + guidelines.scoped([file.path]))]),
    );
    const parts = files.map((file) => changePart(this.#fileHashes.get(file) ?? '') || file.path);
    this.#changeHash = digest(parts, 10);
  }

  /** The files that this run has to review. */
  unreviewed(): ChangedFile[] {
    const reviewed = this.reviewed(this.before);
    return this.change.reviewable.filter((file) => !reviewed.has(file));
  }

  /** The files that count as reviewed by another run, before this one or during it. */
  reviewed(latest: History): ReadonlySet<ChangedFile> {
    return this.full ? new Set() : this.#stored(latest);
  }

  /** The open findings whose evidence may have changed since they were last checked. */
  async rechecks(): Promise<RecheckTarget[]> {
    if (!this.rules.verify || this.before.state?.checked === this.#changeHash) return [];
    const open = earlierFindings(this.before).filter(({ state, byRule }) => state === 'open' && !byRule);
    const locator = await loadLocator(this.change.files, this.change.headFiles, open);
    return open.flatMap((tracked) => {
      const location = locator.locate(tracked);
      const { id, title, body, evidence } = tracked;
      return location?.intact ? { ...location, id, title, body, evidenceHash: evidence } : [];
    });
  }

  progress(latest: History, { coverage, rechecks }: ReviewResult): ReviewProgress {
    const stored = this.#stored(latest);
    const done = [...this.#fileHashes].filter(([file]) => stored.has(file) || coverage.isReviewed(file));
    const recheckFailed = [...rechecks.values()].some(({ check }) => check?.result === 'unverified');
    return { reviewed: done.map(([, hash]) => hash), checked: recheckFailed ? undefined : this.#changeHash };
  }

  #stored(latest: History): Set<ChangedFile> {
    const inBefore = reviewedBy(this.before.state?.reviewed ?? []);
    const inLatest = reviewedBy(latest.state?.reviewed ?? []);
    const entries = [...this.#fileHashes].filter(([, hash]) => inBefore(hash) || inLatest(hash));
    return new Set(entries.map(([file]) => file));
  }
}
