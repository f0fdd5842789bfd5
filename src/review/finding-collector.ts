import type { Rules } from '../config/rules.js';
import type { HeadFiles } from '../diff/head-files.js';
import type { AnchorMatch } from '../findings/anchor-resolver.js';
import { mergeDuplicates, type NumberedFinding } from '../findings/duplicates.js';
import type { Anchor, Check, Finding, RawFinding } from '../findings/finding.js';
import { asKnown, isExactRepeat, isSameDefect, mostRelated } from '../findings/identity.js';
import { type Lesson, lessonsFor } from '../findings/lessons.js';
import { isClosedByPerson } from '../findings/states.js';
import { fitSuggestion } from '../findings/suggestions.js';
import type { ReconciledFinding } from '../findings/tracked-finding.js';
import type { Comparisons } from '../prompts/prompt-builder.js';
import type { Redactor } from '../util/redactor.js';
import { atLeast } from '../util/severity.js';
import { shorten } from '../util/text.js';
import type { Checker } from './checker.js';
import type { EvidenceHasher } from './evidence-hash.js';

/** `match` is missing when the code that the finding quotes does not exist. */
export interface AnchoredFinding {
  raw: RawFinding;
  match?: AnchorMatch;
}

export interface CollectorDeps {
  checker: Checker;
  hasher: EvidenceHasher;
  headFiles: HeadFiles;
  redactor: Redactor;
  rules: Pick<Rules, 'minSeverity' | 'verify'>;
  /** The findings that are already on the pull request. */
  earlier: readonly ReconciledFinding[];
  lessons: Promise<readonly Lesson[]>;
}

const MAX_PATH_CHARS = 300;

/** The findings of a conversation after one more round. One that the round repeats is kept in its last form. */
export function withLaterRound(
  before: readonly AnchoredFinding[],
  round: readonly AnchoredFinding[],
): AnchoredFinding[] {
  const anchored = round.filter(({ match }) => match).map(toFinding);
  const isRepeated = (earlier: AnchoredFinding): boolean => {
    const finding = toFinding(earlier);
    if (!earlier.match) return round.some(({ raw }) => raw.title === finding.title);
    return anchored.some((later) => isSameDefect({ ...finding, id: '', lines: finding }, later));
  };
  return [...before.filter((earlier) => !isRepeated(earlier)), ...round];
}

/** Checks each finding while the review goes on, and counts each defect once. */
export class FindingCollector {
  /** In the order in which they were raised, each in its latest form. */
  readonly #findings: NumberedFinding[] = [];
  readonly #invented: Finding[] = [];

  /** The earlier findings that a repeat of their defect leaves as they are. */
  readonly #standing: readonly ReconciledFinding[];

  constructor(private readonly deps: CollectorDeps) {
    this.#standing = deps.earlier.filter(
      ({ tracked }) => !tracked.byRule && (tracked.state === 'open' || isClosedByPerson(tracked)),
    );
  }

  async add(anchored: AnchoredFinding): Promise<void> {
    const { headFiles, redactor } = this.deps;
    const { raw, match } = anchored;
    const finding = { ...toFinding(anchored), id: `n${this.#findings.length + 1}` };
    if (!match) {
      // This path is the model's own text, and reports leave paths unredacted.
      const path = shorten(redactor.redact(raw.path), MAX_PATH_CHARS);
      this.#invented.push({ ...finding, path, discardedFor: 'the code that it quotes does not exist' });
      return;
    }
    const repeats = (other: NumberedFinding): boolean =>
      isExactRepeat({ ...other, lines: other }, finding) && atLeast(other.severity, finding.severity);
    if (this.#findings.some(repeats)) return;

    const earlier = this.#standing.map(({ tracked, location }) => ({ ...tracked, ...location }));
    const related = mostRelated([...earlier, ...this.#findings], finding);
    const index = this.#findings.push(finding) - 1;
    const [checked, suggestion] = await Promise.all([
      this.#check(finding, related),
      raw.suggestion === undefined ? undefined : fitSuggestion(raw.suggestion, match, headFiles, redactor),
    ]);
    this.#findings[index] = { ...checked, suggestion };
  }

  findings(): Finding[] {
    return [
      ...mergeDuplicates(this.#findings, this.#standing.map(asKnown), this.deps.rules.minSeverity),
      ...this.#invented,
    ];
  }

  async #check(finding: NumberedFinding, related: Comparisons['findings']): Promise<NumberedFinding> {
    const { hasher, rules } = this.deps;
    if (!rules.verify || !atLeast(finding.severity, rules.minSeverity)) return finding;
    // The earlier finding has its own check whenever its evidence changes.
    const repeated = this.#standing.find((entry) => entry.location?.intact && isExactRepeat(asKnown(entry), finding));
    if (repeated) return { ...finding, severity: repeated.tracked.severity };

    const [{ check, lesson }, evidenceHash] = await Promise.all([this.#ask(finding, related), hasher.hash(finding)]);
    if (check.result === 'rejected' && !lesson) {
      return { ...finding, check, discardedFor: `its check rejected it: ${check.reason}` };
    }
    return { ...finding, check, lesson, evidenceHash, severity: check.severity ?? finding.severity };
  }

  /** What was learned can hold a finding back, unless it is of high severity. */
  async #ask(finding: Finding, findings: Comparisons['findings']): Promise<Pick<Finding, 'lesson'> & { check: Check }> {
    const { checker } = this.deps;
    const lessons = lessonsFor(await this.deps.lessons, finding);
    const check = await checker.check(finding, { findings, lessons });
    const isHigh = (check.severity ?? finding.severity) === 'high' && check.result !== 'rejected';
    if (!lessons.length || isHigh) return { check };
    if (finding.severity === 'high') return { check: await checker.check(finding, { findings, lessons: [] }) };
    const lesson = lessons.find(({ id }) => id === check.duplicateOf);
    return { check, lesson: lesson && { url: lesson.url, reason: lesson.reason } };
  }
}

function toFinding({ raw, match }: AnchoredFinding): Finding {
  const { severity, title, body, evidence, line: typedLine = 1 } = raw;
  const unanchored: Anchor = {
    path: shorten(raw.path, MAX_PATH_CHARS),
    side: 'RIGHT',
    startLine: typedLine,
    line: typedLine,
    code: [],
    inDiff: false,
  };
  const { path, side, startLine, line, code, inDiff } = match ?? unanchored;
  return { path, side, startLine, line, code, inDiff, severity, title, body, evidence };
}
