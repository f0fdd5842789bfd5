import type { ChangedFile } from '../diff/changes.js';
import type { Finding } from '../review/finding.js';
import { CHECK_INSTRUCTIONS, REVIEW_INSTRUCTIONS } from '../review/instructions.js';
import type { Doubt, Review } from '../review/review.js';
import type { Survey } from '../review/survey.js';
import type { Candidate } from '../settings/candidates.js';
import type { Rules } from '../settings/rules.js';
import { digest } from '../support/hash.js';
import { earlierFindings, type History } from './history.js';
import { type Ledger, type Observation, reconcile } from './ledger.js';
import { changePart, markOf, reviewedBy } from './marks.js';
import { Places, pathsToRead } from './places.js';
import type { State } from './state.js';

/** Compares a change with what earlier runs made of it. */
export class Memory {
  readonly #marks: Map<ChangedFile, string>;
  /** A hash of the whole change, which a clean rebase leaves as it is. */
  readonly #change: string;

  /** Keys, endpoints, fallbacks and limits are no part of what shapes a review. */
  constructor(
    private readonly survey: Survey,
    private readonly rules: Rules,
    first: Candidate | undefined,
    private readonly before: History,
  ) {
    const { reviewable, houseRules, files } = survey;
    const settings = [first?.model, first?.temperature, first?.effort, rules.minSeverity, rules.verify];
    const shape = digest([settings, REVIEW_INSTRUCTIONS, CHECK_INSTRUCTIONS, houseRules.general], 16);
    this.#marks = new Map(reviewable.map((file) => [file, markOf(file, shape + houseRules.scoped([file.path]))]));
    const parts = files.map((file) => changePart(this.#marks.get(file) ?? '') || file.path);
    this.#change = digest(parts, 10);
  }

  /** The files whose change had been reviewed before this run, or by another run since. */
  known(since?: History): Set<ChangedFile> {
    const tests = [this.before, since].map((history) => reviewedBy(history?.state?.reviewed ?? []));
    return new Set([...this.#marks].filter(([, mark]) => tests.some((test) => test(mark))).map(([file]) => file));
  }

  /** The open findings whose evidence may have changed since they were last checked. */
  async doubts(): Promise<Doubt[]> {
    if (!this.rules.verify || this.before.state?.checked === this.#change) return [];
    const open = earlierFindings(this.before).filter(({ state, byRule }) => state === 'open' && !byRule);
    const places = await this.#places(open);
    return open.flatMap((tracked) => {
      const place = places.locate(tracked);
      const { id, title, body, evidence } = tracked;
      return place?.intact ? { ...place, id, title, body, evidence } : [];
    });
  }

  /** Sets this run's findings against the earlier ones, as `now` has them. */
  async settle(
    now: History,
    seen: { findings: Finding[] } & Pick<Observation, 'rechecks' | 'isConclusive' | 'head'>,
  ): Promise<Ledger> {
    const earlier = earlierFindings({ ...now, state: now.state ?? this.before.state });
    const places = await this.#places([...earlier, ...seen.findings]);
    return reconcile({ ...seen, earlier, places, dismissals: now.dismissals, minSeverity: this.rules.minSeverity });
  }

  /** What the next run need not do again. */
  progress(now: History, { coverage, rechecks }: Review): Pick<State, 'reviewed' | 'checked'> {
    const known = this.known(now);
    const done = [...this.#marks].filter(([file]) => known.has(file) || coverage.isReviewed(file));
    const unchecked = [...rechecks.values()].some(({ check }) => check?.result === 'unverified');
    return { reviewed: done.map(([, mark]) => mark), checked: unchecked ? undefined : this.#change };
  }

  async #places(findings: readonly { path: string }[]): Promise<Places> {
    const { files, sources } = this.survey;
    return new Places(files, await sources.linesOf(pathsToRead(findings, files)));
  }
}
