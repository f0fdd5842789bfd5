// A finding as it is stored between runs. The field names are part of the stored format.
import * as z from 'zod';
import { SEVERITIES } from '../util/severity.js';
import type { Anchor, Check, Finding } from './finding.js';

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

const hex = z.string().regex(/^[0-9a-f]+$/);

export const trackedFindingSchema = z.object({
  id: hex,
  path: z.string(),
  side: z.enum(['LEFT', 'RIGHT']),
  line: z.int(),
  severity: z.enum(SEVERITIES),
  title: z.string(),
  body: z.string(),
  print: fingerprintSchema,
  /** What the pull request changed when this was found: its lines or those next to them, or only its file. */
  changed: z.enum(['lines', 'file']).optional(),
  state: z.enum(['open', 'fixed', 'dismissed', 'withdrawn', 'obsolete']),
  /** `pending` should be inline but has not been posted yet. The summary shows it until then. */
  placement: z.enum(['inline', 'summary', 'pending', 'artifact']),
  byRule: z.boolean().optional(),
  unverified: z.boolean().optional(),
  /** The reason that its check gave for being unsure. */
  unsure: z.string().optional(),
  /** The dismissal on an earlier pull request that keeps it from being posted. */
  lesson: z.object({ url: z.string(), reason: z.string() }).optional(),
  /** The names and places that prove it, and a hash of the code that it was last checked against. */
  cites: z.array(z.string()).optional(),
  evidenceHash: z.string().optional(),
  /** A push changed that code, and the check that was due could not run. */
  checkOverdue: z.boolean().optional(),

  fixedIn: hex.optional(),
  /** Who dismissed it, or whose reply withdrew it, and the address of that comment. */
  dismissedBy: z.string().optional(),
  dismissalUrl: z.string().optional(),
  reason: z.string().optional(),
  /** Why it is open although its thread was resolved or its lines are gone. A claimed fix is waiting for a review. */
  stillOpen: z.enum(['fix-claimed', 'not-fixed', 'not-allowed', 'moved']).optional(),
  /** The thread's being resolved has been accounted for. If it is open now, someone reopened it. */
  threadClosed: z.boolean().optional(),
  /** The ids of the latest comments that were applied, in the conversation and in threads, which count separately. */
  command: z.number().optional(),
  threadCommand: z.number().optional(),
});

export type Fingerprint = Readonly<z.output<typeof fingerprintSchema>>;
export type TrackedFinding = Readonly<z.output<typeof trackedFindingSchema>>;
export type FindingState = TrackedFinding['state'];
export type Placement = TrackedFinding['placement'];

export type LineRange = Pick<Anchor, 'path' | 'side' | 'startLine' | 'line'>;

/** Where an earlier finding's lines are now. */
export interface Location extends Anchor {
  /** False for removed lines whose replacement has changed since. */
  readonly intact: boolean;
}

/** A finding of this run, with what is stored about its place. */
export interface PlacedFinding {
  readonly finding: Finding;
  readonly print: Fingerprint;
  readonly changed: TrackedFinding['changed'];
}

/** A tracked finding, with what this run knows about it. */
export interface ReconciledFinding {
  readonly tracked: TrackedFinding;
  /** Missing when its lines are gone. */
  readonly location?: Location;
  /** When its lines are gone: those that now stand in their place. */
  readonly editedLines?: LineRange;
  /** Set when this run found it. */
  readonly finding?: Finding;
  /** Set when this run checked it. */
  readonly check?: Check;
  /** The address of its thread. */
  readonly url?: string;
  readonly isNew: boolean;
}
