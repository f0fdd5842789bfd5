// The part of a report.json that statistics need. Fields that release 1 lacks are optional.
import * as z from 'zod';
import { groupBy, sortBy, sum } from '../util/collections.js';

export const FINDING_STATES = ['open', 'fixed', 'dismissed', 'withdrawn', 'obsolete'] as const;
export type FindingState = (typeof FINDING_STATES)[number];

const amount = z.number().nonnegative();
const usageSchema = z.object({ inputTokens: amount, outputTokens: amount, cost: amount.nullish() });
const spanSchema = z.object({ key: z.string(), kind: z.string(), start: z.number(), end: z.number() });

export const reportSchema = z.object({
  version: z.int().min(1).max(1),
  status: z.string(),
  name: z.string().optional(),
  repository: z.string().optional(),
  pullRequest: z.number().optional(),
  run: z.string().optional(),
  createdAt: z.iso.datetime({ offset: true }).optional(),
  usage: usageSchema.extend({ byModel: z.record(z.string(), usageSchema) }),
  findings: z.array(
    z.object({
      id: z.string().optional(),
      fingerprint: z.string().optional(),
      path: z.string(),
      title: z.string(),
      placement: z.string(),
    }),
  ),
  closed: z.array(z.object({ id: z.string(), state: z.enum(FINDING_STATES), reason: z.string().nullish() })),
  keys: z.array(z.object({ rateLimits: amount, coolingSeconds: amount })).default([]),
  timeline: z.array(spanSchema).default([]),
});

type StoredReport = z.output<typeof reportSchema>;
type Span = z.output<typeof spanSchema>;
export type TokenUsage = z.output<typeof usageSchema>;

export interface ListedFinding {
  /** The same for one finding in every report that lists it. */
  readonly key: string;
  /** `unposted` is for a finding that is only in the artifact. */
  readonly state: FindingState | 'unposted';
  readonly reason?: string;
}

export interface Run {
  readonly repository: string;
  /** Milliseconds since 1970. */
  readonly time: number;
  /** Orders the runs of one pull request. */
  readonly sequence: number;
  readonly isIncomplete: boolean;
  readonly seconds: number;
  readonly rateLimits: number;
  readonly coolingSeconds: number;
  readonly allCoolingSeconds: number;
  readonly usage: TokenUsage;
  /** The model that handled the most tokens comes first. */
  readonly models: readonly { name: string; usage: TokenUsage }[];
  readonly findings: readonly ListedFinding[];
}

export function toRun(report: StoredReport, modifiedAt: number): Run {
  const { usage, keys, timeline, createdAt } = report;
  const time = createdAt ? Date.parse(createdAt) : modifiedAt;
  // A file's time may be that of its download. Run ids grow with time, and are smaller than any later report's time.
  const runId = createdAt ? undefined : /\/runs\/(\d+)/.exec(report.run ?? '')?.[1];
  const models = Object.entries(usage.byModel).map(([name, used]) => ({ name, usage: used }));
  return {
    repository: report.repository ?? '(local)',
    time,
    sequence: runId ? Number(runId) : time,
    isIncomplete: report.status === 'partial' || report.status === 'unavailable',
    seconds: timeline.reduce((last, span) => Math.max(last, span.end), 0) / 1000,
    rateLimits: sum(keys, (key) => key.rateLimits),
    coolingSeconds: sum(keys, (key) => key.coolingSeconds),
    allCoolingSeconds: allCoolingMs(timeline) / 1000,
    usage,
    models: sortBy(models, (model) => -(model.usage.inputTokens + model.usage.outputTokens)),
    findings: listFindings(report),
  };
}

function listFindings({ repository, pullRequest, name, findings, closed }: StoredReport): ListedFinding[] {
  const scope = JSON.stringify([repository?.toLowerCase(), pullRequest, name]);
  const current = findings
    .filter(({ placement }) => placement !== 'discarded')
    .map(
      ({ id, fingerprint, path, title, placement }): ListedFinding => ({
        key: scope + (id ?? fingerprint ?? JSON.stringify([path, title])),
        state: placement === 'artifact' ? 'unposted' : 'open',
      }),
    );
  return [
    ...current,
    ...closed.map(({ id, state, reason }) => ({ key: scope + id, state, reason: reason ?? undefined })),
  ];
}

/** How long every working key was cooling at once. A key that only ever failed could not have helped. */
function allCoolingMs(timeline: readonly Span[]): number {
  const keys = groupBy(
    timeline.filter(({ kind }) => kind !== 'failed'),
    ({ key }) => key,
  ).size;
  const changes = timeline
    .filter(({ kind }) => kind === 'cooling')
    .flatMap(({ start, end }) => [
      { at: start, by: 1 },
      { at: end, by: -1 },
    ]);
  let cooling = 0;
  let since = 0;
  let total = 0;
  for (const { at, by } of sortBy(changes, (change) => change.at)) {
    if (cooling >= keys) total += at - since;
    cooling += by;
    since = at;
  }
  return total;
}
