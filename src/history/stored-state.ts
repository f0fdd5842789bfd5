// What one run stores for the next, and how it is packed into a comment. Released formats must stay readable.
import { deflateSync, inflateSync } from 'node:zlib';
import * as z from 'zod';
import { type TrackedFinding, trackedFindingSchema } from '../findings/tracked-finding.js';

const MAX_UNPACKED_BYTES = 4 * 1024 * 1024;

export const stateSchema = z.object({
  version: z.literal(1),
  head: z.string(),
  /** A hash of the change against which open findings were last checked. */
  checked: z.string().optional(),
  /** The change hash of each file that has been reviewed. */
  reviewed: z.array(z.string()),
  findings: z.array(trackedFindingSchema),
  /** The runs whose artifacts hold findings that were not posted. */
  earlierRuns: z.array(z.string()),
});

export type StoredState = Readonly<z.output<typeof stateSchema>>;

/** The work that the next run does not have to repeat. */
export type ReviewProgress = Pick<StoredState, 'reviewed' | 'checked'>;

export function pack(value: StoredState | TrackedFinding): string {
  return deflateSync(JSON.stringify(value)).toString('base64');
}

/** Returns undefined if the value is damaged or has a later format. */
export function unpack<T>(packed: string, schema: z.ZodType<T>): T | undefined {
  try {
    const json = inflateSync(Buffer.from(packed, 'base64'), { maxOutputLength: MAX_UNPACKED_BYTES });
    return schema.parse(JSON.parse(json.toString()));
  } catch {
    return undefined;
  }
}
