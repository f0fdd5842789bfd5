/** Most severe first. */
export const SEVERITIES = ['high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

export function atLeast(severity: Severity, floor: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(floor);
}

interface Ranked {
  severity: Severity;
  path: string;
  line: number;
}

export function mostSevereFirst(a: Ranked, b: Ranked): number {
  const byPath = Number(a.path > b.path) - Number(a.path < b.path);
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || byPath || a.line - b.line;
}
