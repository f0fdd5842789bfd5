import type { Rules } from '../config/rules.js';
import type { HeadFiles } from '../diff/head-files.js';
import type { AnchorResolver } from '../findings/anchor-resolver.js';
import type { Finding, RawFinding } from '../findings/finding.js';
import { foldDuplicates, isRepeatOf } from '../findings/identity.js';
import { fitSuggestion } from '../findings/suggestions.js';
import type { Redactor } from '../util/redactor.js';
import { atLeast } from '../util/severity.js';
import { shorten } from '../util/text.js';
import type { Checker } from './checker.js';

export interface CollectorDeps {
  anchors: AnchorResolver;
  checker: Checker;
  headFiles: HeadFiles;
  redactor: Redactor;
  rules: Pick<Rules, 'minSeverity' | 'verify'>;
}

/** Turns the model's claims into findings: anchored, counted once, and checked while the review goes on. */
export class FindingCollector {
  readonly #findings: Finding[] = [];

  constructor(private readonly tools: CollectorDeps) {}

  /** `shown` holds the paths in the request, and `needs` what the model had asked for. */
  async accept(raw: RawFinding, shown: readonly string[], needs: readonly string[]): Promise<void> {
    const { anchors, checker, headFiles, redactor, rules } = this.tools;
    const { severity, title, body } = raw;
    const match = await anchors.find(raw, shown);
    const line = raw.line ?? 1;
    const { exact: _, ...anchor } = match ?? {
      path: shorten(raw.path, 300),
      side: 'RIGHT' as const,
      startLine: line,
      line,
      code: [],
      inDiff: false,
      exact: false,
    };
    const finding: Finding = { ...anchor, severity, title, body };
    if (this.#findings.some((other) => isRepeatOf(finding, other))) return;
    this.#findings.push(finding);
    if (!match) return void Object.assign(finding, { discardedFor: 'the code that it quotes does not exist' });

    const fit = async (): Promise<void> => {
      if (raw.suggestion) finding.suggestion = await fitSuggestion(raw.suggestion, match, headFiles, redactor);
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
