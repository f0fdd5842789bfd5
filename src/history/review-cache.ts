import type { ModelConfig } from '../config/models.js';
import type { Rules } from '../config/rules.js';
import type { ChangedFile } from '../diff/changes.js';
import { type FileSlice, sliceOf } from '../diff/file-slice.js';
import { mentionsFile } from '../findings/duplicates.js';
import { isClosedByPerson } from '../findings/states.js';
import type { ReconciledFinding } from '../findings/tracked-finding.js';
import { CHECK_INSTRUCTIONS, REVIEW_INSTRUCTIONS } from '../prompts/instructions.js';
import type { ChangeSet } from '../review/change-set.js';
import type { RecheckTarget, ReviewResult } from '../review/review-change.js';
import { digest } from '../util/hash.js';
import { changeHash, changePart, reviewedBy } from './change-hashes.js';
import type { History } from './history.js';
import { hunksOutside, type Stretch, stretchesOf } from './partial-review.js';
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
    model: Pick<ModelConfig, 'model' | 'temperature' | 'effort'> | undefined,
    private readonly before: History,
    private readonly earlier: readonly ReconciledFinding[],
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

  /** What this run has to review. A file that an earlier run did not finish goes on where that run stopped. */
  unreviewed(): FileSlice[] {
    const reviewed = this.reviewed(this.before);
    const files = this.change.reviewable.filter((file) => !reviewed.has(file));
    return files.map((file) => sliceOf(file, this.isResumed(file) ? hunksOutside(file, this.#done(file)) : file.hunks));
  }

  isResumed(file: ChangedFile): boolean {
    return this.#done(file).length > 0;
  }

  /** The files that count as reviewed by another run, before this one or during it. */
  reviewed(latest: History): ReadonlySet<ChangedFile> {
    return this.full ? new Set() : this.#stored(latest);
  }

  /** The findings that were never checked, or whose evidence may have changed. A fix can be undone from another file. */
  rechecks(): RecheckTarget[] {
    if (!this.rules.verify) return [];
    const isSameChange = this.before.state?.checked === this.#changeHash;
    return this.earlier.flatMap(({ tracked, location }) => {
      const { id, title, body, cites, state, byRule, unverified } = tracked;
      const evidenceHash = unverified ? undefined : tracked.evidenceHash;
      if (!location?.intact || byRule || state === 'obsolete' || isClosedByPerson(tracked)) return [];
      return isSameChange && evidenceHash ? [] : { ...location, id, title, body, evidence: cites, evidenceHash };
    });
  }

  progress(latest: History, { coverage, rechecks }: ReviewResult): ReviewProgress {
    const stored = this.#stored(latest);
    const reviewed: string[] = [];
    const partial: ReviewProgress['partial'] = {};
    for (const [file, hash] of this.#fileHashes) {
      if (stored.has(file) || coverage.isReviewed(file)) {
        reviewed.push(hash);
        continue;
      }
      const stretches = stretchesOf(file, this.#done(file), coverage.linesReviewed(file));
      if (stretches.length) partial[this.#exactHash(file)] = stretches;
    }
    const recheckFailed = [...rechecks.values()].some(({ check }) => check?.result === 'unverified');
    return { reviewed, partial, checked: recheckFailed ? undefined : this.#changeHash };
  }

  #done(file: ChangedFile): readonly Stretch[] {
    const partial = this.full ? undefined : this.before.state?.partial;
    return partial?.[this.#exactHash(file)] ?? [];
  }

  /** Unlike the change hash, this covers the context lines too, by which stretches are counted. */
  #exactHash(file: ChangedFile): string {
    return digest([this.#fileHashes.get(file), file.before?.id, file.after?.id], 16);
  }

  #stored(latest: History): Set<ChangedFile> {
    const inBefore = reviewedBy(this.before.state?.reviewed ?? []);
    const inLatest = reviewedBy(latest.state?.reviewed ?? []);
    const entries = [...this.#fileHashes].filter(([, hash]) => inBefore(hash) || inLatest(hash));
    // When a finding's lines change, the other places that it names are read again, since the fix may not cover them.
    const edited = this.earlier.filter(
      ({ tracked, location }) => tracked.state === 'open' && tracked.stillOpen !== 'moved' && !location?.intact,
    );
    const isNamed = ({ path }: ChangedFile): boolean => edited.some(({ tracked }) => mentionsFile(tracked.body, path));
    return new Set(entries.map(([file]) => file).filter((file) => !isNamed(file)));
  }
}
