import { closest, distance } from 'fastest-levenshtein';
import type * as z from 'zod';
import { shorten } from '../util/text.js';
import { configSchema, INPUT_NAMES, NESTED_NAMES } from './schema.js';

function didYouMean(name: string, known: readonly string[]): string {
  const best = known.find((candidate) => candidate.endsWith(`-${name}`)) ?? closest(name, known);
  const near = best.includes(name) || distance(name, best) <= Math.max(2, best.length / 3);
  return near ? `Did you mean "${best}"?` : `Choose from ${known.join(', ')}.`;
}

/** A validation error as a sentence that starts with the setting's name. */
export function describeIssue(issue: z.core.$ZodIssue): string {
  const where = issue.path.map((step) => (typeof step === 'number' ? `entry ${step + 1}` : String(step))).join(' ');
  if (issue.code !== 'unrecognized_keys') return `${where || 'it'} ${issue.message}.`;
  const [name = ''] = issue.keys;
  const [, nested] = Object.entries(NESTED_NAMES).find(([parent]) => parent === issue.path[0]) ?? [];
  if (nested) return `${where} has an unknown key. ${didYouMean(name, nested)}`;
  if (INPUT_NAMES.some((input) => input === name))
    return `"${name}" can be set only as an input of the workflow. Move it there.`;
  return `"${shorten(name, 60)}" is not a known setting. ${didYouMean(name, Object.keys(configSchema.shape))}`;
}
