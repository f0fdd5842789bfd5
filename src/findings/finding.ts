import type { Severity } from '../util/severity.js';

/** What the model says, before any of it is compared with the code. */
export interface RawFinding {
  path: string;
  line?: number;
  quote: string;
  severity: Severity;
  title: string;
  body: string;
  suggestion?: string;
}

/** The lines that a finding is about. Removed lines are on the LEFT, with their old numbers. */
export interface Anchor {
  path: string;
  side: 'LEFT' | 'RIGHT';
  startLine: number;
  line: number;
  code: string[];
  /** Whether the lines lie within one hunk, so that they can take an inline comment. */
  inDiff: boolean;
}

export interface Check {
  result: 'confirmed' | 'rejected' | 'unsure' | 'unverified';
  reason: string;
}

export interface Finding extends Anchor {
  severity: Severity;
  title: string;
  body: string;
  /** `oneClick` when it replaces exactly the anchored lines and adds no syntax error. */
  suggestion?: { code: string; oneClick: boolean };
  check?: Check;
  /** Why it counts for nothing. */
  discardedFor?: string;
  /** A hash of the code that it was judged on. */
  evidence?: string;
  /** Found by a rule and not by the model, so that it is gone once the rule no longer finds it. */
  byRule?: boolean;
}
