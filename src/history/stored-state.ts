// What one run leaves for the next, and how it is packed into a comment. Released formats must stay readable.
import { deflateSync, inflateSync } from 'node:zlib';
import * as z from 'zod';
import { SEVERITIES } from '../util/severity.js';

const MOST_UNPACKED_BYTES = 4 * 1024 * 1024;

/** Hashes by which a finding's lines are known again, wherever they move. */
const print = z.object({
  lines: z.array(z.string()),
  above: z.string(),
  below: z.string(),
  /** How often the file held these lines. */
  copies: z.int(),
  /** For removed lines: the lines that were added around them. */
  replacement: z.string().optional(),
});

/** A finding that has been put before people. */
export const trackedSchema = z.object({
  id: z.string().regex(/^[0-9a-f]+$/),
  path: z.string(),
  side: z.enum(['LEFT', 'RIGHT']),
  line: z.int(),
  severity: z.enum(SEVERITIES),
  title: z.string(),
  body: z.string(),
  print,
  state: z.enum(['open', 'fixed', 'dismissed']),
  /** `pending` is in the summary only because GitHub failed, and goes inline when it can. */
  placement: z.enum(['inline', 'summary', 'pending']),
  unverified: z.boolean().optional(),
  byRule: z.boolean().optional(),
  evidence: z.string().optional(),
  fixedIn: z
    .string()
    .regex(/^[0-9a-f]+$/)
    .optional(),
  dismissedBy: z.string().optional(),
  /** Its thread has been seen resolved since the dismissal, so an open thread means that someone reopened it. */
  threadClosed: z.boolean().optional(),
  /** The newest dismissing comment that has had its effect. */
  command: z.number().optional(),
});

export const stateSchema = z.object({
  version: z.literal(1),
  head: z.string(),
  /** A hash of the change against which open findings were last checked. */
  checked: z.string().optional(),
  /** One mark for each file whose change has been reviewed. */
  reviewed: z.array(z.string()),
  findings: z.array(trackedSchema),
  /** The runs whose artifacts hold findings that were not posted. */
  earlierRuns: z.array(z.string()),
});

export type Fingerprint = z.output<typeof print>;
export type TrackedFinding = z.output<typeof trackedSchema>;
export type StoredState = z.output<typeof stateSchema>;

export function pack(value: StoredState | TrackedFinding): string {
  return deflateSync(JSON.stringify(value)).toString('base64');
}

/** Undefined for what is damaged, or from a later format. */
export function unpack<T>(packed: string, schema: z.ZodType<T>): T | undefined {
  try {
    const json = inflateSync(Buffer.from(packed, 'base64'), { maxOutputLength: MOST_UNPACKED_BYTES });
    return schema.parse(JSON.parse(json.toString()));
  } catch {
    return undefined;
  }
}
