// A finding as it is stored between runs. The field names are part of the stored format.
import * as z from 'zod';
import { SEVERITIES } from '../util/severity.js';
import type { Anchor, Finding } from './finding.js';

/** Hashes that identify a finding's lines wherever they move. */
const fingerprintSchema = z.object({
  lines: z.array(z.string()),
  above: z.string(),
  below: z.string(),
  /** How many times these lines occurred in the file. */
  copies: z.int(),
  /** For removed lines: a hash of the lines that were added around them. */
  replacement: z.string().optional(),
});

export const trackedFindingSchema = z.object({
  id: z.string().regex(/^[0-9a-f]+$/),
  path: z.string(),
  side: z.enum(['LEFT', 'RIGHT']),
  line: z.int(),
  severity: z.enum(SEVERITIES),
  title: z.string(),
  body: z.string(),
  print: fingerprintSchema,
  state: z.enum(['open', 'fixed', 'dismissed']),
  /** `pending` should be inline but has not been posted yet. The summary shows it until then. */
  placement: z.enum(['inline', 'summary', 'pending']),
  unverified: z.boolean().optional(),
  byRule: z.boolean().optional(),
  evidence: z.string().optional(),
  fixedIn: z
    .string()
    .regex(/^[0-9a-f]+$/)
    .optional(),
  dismissedBy: z.string().optional(),
  /** The thread was seen resolved after the dismissal, so if it is open now, someone reopened it. */
  threadClosed: z.boolean().optional(),
  /** The id of the latest dismiss comment that has been applied. */
  command: z.number().optional(),
});

export type Fingerprint = Readonly<z.output<typeof fingerprintSchema>>;
export type TrackedFinding = Readonly<z.output<typeof trackedFindingSchema>>;
export type FindingState = TrackedFinding['state'];
export type Placement = TrackedFinding['placement'];

/** Where an earlier finding's lines are now. */
export interface Location extends Anchor {
  /** False for removed lines whose replacement has changed since. */
  readonly intact: boolean;
}

/** A finding of this run, with the fingerprint of its lines. */
export interface FingerprintedFinding {
  readonly finding: Finding;
  readonly fingerprint: Fingerprint;
}

/** A tracked finding, with what this run knows about it. */
export interface ReconciledFinding {
  readonly tracked: TrackedFinding;
  /** Missing when its lines are gone. */
  readonly location?: Location;
  /** Set when this run found it. */
  readonly finding?: Finding;
  readonly isNew: boolean;
}
