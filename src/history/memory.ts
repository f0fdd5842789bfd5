import type { ChangedFile } from '../diff/changes.js';
import { CHECK_INSTRUCTIONS, REVIEW_INSTRUCTIONS } from '../review/instructions.js';
import type { Doubt, Review } from '../review/review.js';
import type { Survey } from '../review/survey.js';
import type { Candidate } from '../settings/candidates.js';
import type { Rules } from '../settings/rules.js';
import { digest } from '../support/hash.js';
import { changePart, markOf, reviewedBy } from './marks.js';
import type { Places } from './places.js';
import type { State, Tracked } from './state.js';

/** Compares a change with what earlier runs reviewed. */
export class Memory {
  readonly #marks: Map<ChangedFile, string>;
  /** Survives a clean rebase, as the marks' own comparison does. */
  readonly #change: string;

  /** Keys, endpoints, fallbacks and limits are no part of what shapes a review. */
  constructor({ reviewable, houseRules, files }: Survey, rules: Rules, first: Candidate | undefined) {
    const settings = [first?.model, first?.temperature, first?.effort, rules.minSeverity, rules.verify];
    const shape = digest([settings, REVIEW_INSTRUCTIONS, CHECK_INSTRUCTIONS, houseRules.general], 16);
    this.#marks = new Map(reviewable.map((file) => [file, markOf(file, shape + houseRules.scoped([file.path]))]));
    this.#change = digest(
      files.map((file) => changePart(this.#marks.get(file) ?? '') || file.path),
      10,
    );
  }

  /** The files whose change a state says was reviewed. */
  known(state: State | undefined): Set<ChangedFile> {
    const isReviewed = reviewedBy(state?.reviewed ?? []);
    return new Set([...this.#marks].filter(([, mark]) => isReviewed(mark)).map(([file]) => file));
  }

  /** The open findings whose evidence may have changed since they were last checked. */
  doubts(state: State | undefined, earlier: readonly Tracked[], places: Places): Doubt[] {
    if (state?.checked === this.#change) return [];
    return earlier.flatMap((tracked) => {
      const place = tracked.state === 'open' && !tracked.byRule ? places.locate(tracked) : undefined;
      return place?.intact
        ? { ...place, id: tracked.id, title: tracked.title, body: tracked.body, evidence: tracked.evidence }
        : [];
    });
  }

  /** What the next run need not do again. */
  progress(known: ReadonlySet<ChangedFile>, { coverage, rechecks }: Review): Pick<State, 'reviewed' | 'checked'> {
    const unchecked = [...rechecks.values()].some(({ check }) => check?.result === 'unverified');
    return {
      reviewed: [...this.#marks]
        .filter(([file]) => known.has(file) || coverage.isReviewed(file))
        .map(([, mark]) => mark),
      checked: unchecked ? undefined : this.#change,
    };
  }
}
