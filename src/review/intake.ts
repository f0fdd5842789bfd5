import type { Sources } from '../diff/sources.js';
import type { Rules } from '../settings/rules.js';
import type { Redactor } from '../support/redactor.js';
import { atLeast } from '../support/severity.js';
import { shorten, squeeze } from '../support/text.js';
import type { Anchors } from './anchors.js';
import type { Checker } from './checker.js';
import { foldDuplicates, overlap } from './duplicates.js';
import type { Claim, Finding } from './finding.js';
import { fitSuggestion } from './suggestions.js';

export interface IntakeTools {
  anchors: Anchors;
  checker: Checker;
  sources: Sources;
  redactor: Redactor;
  rules: Pick<Rules, 'minSeverity' | 'verify'>;
}

/** Turns the model's claims into findings: anchored, counted once, and checked while the review goes on. */
export class Intake {
  readonly #findings: Finding[] = [];

  constructor(private readonly tools: IntakeTools) {}

  /** `shown` holds the paths in the request, and `needs` what the model had asked for. */
  async accept(claim: Claim, shown: readonly string[], needs: readonly string[]): Promise<void> {
    const { anchors, checker, sources, redactor, rules } = this.tools;
    const { severity, title, body } = claim;
    const match = await anchors.find(claim, shown);
    const line = claim.line ?? 1;
    const { exact: _, ...anchor } = match ?? {
      path: shorten(claim.path, 300),
      side: 'RIGHT' as const,
      startLine: line,
      line,
      code: [],
      inDiff: false,
      exact: false,
    };
    const finding: Finding = { ...anchor, severity, title, body };
    const repeats = (other: Finding): boolean =>
      overlap(other, finding) && squeeze(other.title) === squeeze(title) && atLeast(other.severity, severity);
    if (this.#findings.some(repeats)) return;
    this.#findings.push(finding);
    if (!match) return void Object.assign(finding, { discardedFor: 'the code that it quotes does not exist' });

    const fit = async (): Promise<void> => {
      if (claim.suggestion) finding.suggestion = await fitSuggestion(claim.suggestion, match, sources, redactor);
    };
    if (!rules.verify || !atLeast(severity, rules.minSeverity)) return fit();
    [finding.check, finding.evidence] = await Promise.all([
      checker.check(finding, needs),
      checker.evidence(finding),
      fit(),
    ]);
    if (finding.check.result === 'rejected') finding.discardedFor = `its check rejected it: ${finding.check.reason}`;
  }

  findings(): Finding[] {
    return foldDuplicates(this.#findings, this.tools.rules.minSeverity);
  }
}
