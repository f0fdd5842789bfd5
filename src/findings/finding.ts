import type { Severity } from '../util/severity.js';

/** A finding as the model reported it, before it is matched with the code. */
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
  /** Why it was discarded. */
  discardedFor?: string;
  /** A hash of the code that its check was shown. */
  evidence?: string;
  /** Found by a rule, not by the model. It is fixed as soon as the rule no longer finds it. */
  byRule?: boolean;
}
