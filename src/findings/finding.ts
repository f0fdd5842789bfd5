import { atLeast, type Severity } from '../util/severity.js';

/** A finding as the model reports it, before it is compared with the code. */
export interface RawFinding {
  readonly path: string;
  readonly line?: number;
  readonly quote: string;
  readonly severity: Severity;
  readonly title: string;
  readonly body: string;
  /** Names and places that prove it. Its check is shown them. */
  readonly evidence: readonly string[];
  readonly suggestion?: string;
}

/** The lines that a finding is about. Removed lines are on the LEFT, with their old numbers. */
export interface Anchor {
  readonly path: string;
  readonly side: 'LEFT' | 'RIGHT';
  readonly startLine: number;
  readonly line: number;
  readonly code: readonly string[];
  /** Whether the lines lie within one hunk, so that they can take an inline comment. */
  readonly inDiff: boolean;
}

export interface Check {
  readonly result: 'confirmed' | 'rejected' | 'unsure' | 'unverified';
  readonly reason: string;
  /** The check's own judgement, which replaces the reviewer's. */
  readonly severity?: Severity;
  /** The id of an earlier finding that the same fix would answer. */
  readonly duplicateOf?: string;
  /** The ids of the findings that it could choose from. */
  readonly comparedWith?: readonly string[];
}

export interface Finding extends Anchor {
  readonly severity: Severity;
  readonly title: string;
  readonly body: string;
  readonly evidence?: readonly string[];
  /** `oneClick` when applying it gives exactly the code that the model meant. */
  readonly suggestion?: { readonly code: string; readonly oneClick: boolean };
  readonly check?: Check;
  /** The id of an earlier run's finding that is the same defect. */
  readonly repeats?: string;
  /** The dismissal on an earlier pull request that keeps it from being posted. */
  readonly lesson?: { readonly url: string; readonly reason: string };
  /** Why it does not count. */
  readonly discardedFor?: string;
  /** A hash of the code that it was checked against. */
  readonly evidenceHash?: string;
  /** Found by a rule and not by the model, so it is gone once the rule no longer finds it. */
  readonly byRule?: boolean;
}

/** Whether a finding goes on the pull request. If its check was unsure, it must be of high severity. */
export function isPostable(finding: Finding, minSeverity: Severity): boolean {
  if (finding.discardedFor || finding.lesson || !atLeast(finding.severity, minSeverity)) return false;
  return finding.check?.result !== 'unsure' || finding.severity === 'high';
}
