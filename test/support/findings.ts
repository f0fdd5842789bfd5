import type { Finding } from '../../src/findings/finding.js';
import type { TrackedFinding } from '../../src/findings/tracked-finding.js';

export const FINGERPRINT = { lines: ['line'], above: 'above', below: 'below', copies: 1 };

const COMMON = { path: 'a.ts', side: 'RIGHT', line: 3, severity: 'high', title: 'Unchecked payment' } as const;

export function makeFinding(fields: Partial<Finding> = {}): Finding {
  const startLine = fields.line ?? COMMON.line;
  return { ...COMMON, startLine, body: 'Nothing checks it.', code: ['pay(order);'], inDiff: true, ...fields };
}

export function makeTracked(fields: Partial<TrackedFinding> = {}): TrackedFinding {
  return { ...COMMON, id: 'aaaa0001', body: '', print: FINGERPRINT, state: 'open', placement: 'inline', ...fields };
}
