// What one run stores for the next, and how it is packed into a comment. Released formats must stay readable.
import { deflateSync, inflateSync } from 'node:zlib';
import * as z from 'zod';
import { trackedFindingSchema } from '../findings/tracked-finding.js';
import { SEVERITIES } from '../util/severity.js';

const MAX_UNPACKED_BYTES = 4 * 1024 * 1024;

const failOn = z.enum(['none', ...SEVERITIES]);

const version2 = z.object({
  version: z.literal(2),
  head: z.string(),
  /** The merge base. With `head`, it names the change that `status` is about. */
  base: z.string(),
  status: z.enum(['complete', 'partial', 'unavailable', 'skipped']),
  failedFiles: z.int(),
  /** The settings that the commit status follows. */
  gate: z.object({ failOn, failOnIncomplete: z.boolean() }),
  /** That of the latest run started by a pull request event. */
  failOn: failOn.optional(),
  /** US dollars for all reviews of the pull request, or null when a part is unknown. */
  cost: z.number().nullable(),
  /** A hash of the change against which open findings were last checked. */
  checked: z.string().optional(),
  /** The change hash of each file that has been reviewed. */
  reviewed: z.array(z.string()),
  /** For each file that was reviewed in part, by a hash of its diff: the first and last index of each stretch. */
  partial: z.record(z.string(), z.array(z.tuple([z.int(), z.int()]))),
  findings: z.array(trackedFindingSchema),
  /** The findings that go only to the artifact. */
  unposted: z.array(trackedFindingSchema),
  /** The runs whose artifacts hold unposted findings for which there was no room here. */
  earlierRuns: z.array(z.string()),
});

export type StoredState = Readonly<z.output<typeof version2>>;
export type Gate = StoredState['gate'];

/** Version 1 did not store how a run ended, so its review does not count as finished. */
const version1 = version2
  .pick({ head: true, checked: true, reviewed: true, findings: true, earlierRuns: true })
  .extend({ version: z.literal(1) })
  .transform(
    (old): StoredState => ({
      ...old,
      version: 2,
      base: '',
      status: 'partial',
      failedFiles: 0,
      gate: { failOn: 'none', failOnIncomplete: true },
      cost: null,
      partial: {},
      findings: old.findings.map((finding) => ({
        ...finding,
        changed: finding.placement === 'summary' ? undefined : 'lines',
      })),
      unposted: [],
    }),
  );

export const stateSchema: z.ZodType<StoredState> = z.union([version2, version1]);

/** The work that the next run does not have to repeat. */
export type ReviewProgress = Pick<StoredState, 'reviewed' | 'partial' | 'checked'>;

/** The part of the state that is known before anything is posted. */
export type RunRecord = Omit<StoredState, 'version' | 'findings' | 'unposted' | 'earlierRuns'>;

/** Whether the state is that of a finished review of this commit, and of this merge base if one is given. */
export function isFinished(state: StoredState | undefined, head: string, base = state?.base): state is StoredState {
  return state?.head === head && state.base === base && (state.status === 'complete' || state.status === 'skipped');
}

export function pack(value: object): string {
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
