// How single values are read, whether they come as text (inputs, flags) or as YAML (the config file).
import { parse } from 'yaml';
import * as z from 'zod';
import { globProblem } from './globs.js';
import { splitGlobs, splitKeys, splitNames, unquote } from './lists.js';

export { splitKeys, unquote };

/** YAML reads the unquoted list items `{a,b}` and `Money: use cents` as mappings, but they are meant as text. */
function itemToText(item: unknown): string {
  if (typeof item !== 'object' || item === null) return String(item ?? '');
  if (Array.isArray(item)) return item.map(itemToText).join(',');
  const entries = Object.entries(item);
  if (entries.length > 1 && entries.every(([, value]) => !value)) return `{${Object.keys(item).join(',')}}`;
  return entries.map(([key, value]) => `${key}: ${itemToText(value)}`).join('\n');
}

const textOrItems = z.union([z.string(), z.array(z.preprocess(itemToText, z.string()))], {
  error: 'must be text or a list',
});

export const names = textOrItems.transform((value) => splitNames([value].flat().join('\n')));

export const keyList = textOrItems
  .transform((value) => splitKeys([value].flat().join('\n')))
  .refine((keys) => keys.length > 0, 'has no key; give one or more, or "none" for a server without keys')
  .refine(
    (keys) => keys.every((key) => /^[!-~]+$/.test(key)),
    'contains a character that is not valid in a key; paste the keys again',
  )
  .transform((keys) => keys.map((key) => (key.toLowerCase() === 'none' ? '' : key)));

export const globs = textOrItems.transform((value, context) => {
  const patterns = new Set([value].flat().flatMap(splitGlobs));
  // An item of a YAML list may be several globs, or one path with a comma in its name.
  for (const item of Array.isArray(value) ? value : [])
    if (/[,;]/.test(item) && !/[*\n]/.test(item)) patterns.add(item.trim());
  const problem = [...patterns].map(globProblem).find(Boolean);
  if (problem) context.addIssue(problem);
  return [...patterns];
});

export const prose = textOrItems.transform((value) => [value].flat().join('\n').replaceAll('\r\n', '\n').trim());

const lowerCase = (value: unknown): string => unquote(String(value).normalize('NFKC')).toLowerCase();

export function oneOf<const T extends readonly [string, ...string[]]>(words: T): z.ZodType<T[number]> {
  const error = (issue: { input?: unknown }): string => `must be one of ${words.join(', ')}, not "${issue.input}"`;
  return z.preprocess(lowerCase, z.enum(words, { error }));
}

export const flag = z.preprocess(lowerCase, z.stringbool({ error: 'must be true or false' }));

export function wholeNumber(min: number, max = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  const error = `must be a whole number ${max < Number.MAX_SAFE_INTEGER ? `from ${min} to ${max}` : `of ${min} or more`}`;
  const withoutSeparators = (value: unknown): number =>
    Number(lowerCase(value).replace(/(?<=\d)[,_ ](?=\d{3}(?!\d))/g, ''));
  const ambiguous = (value: unknown): boolean => /\.\d{3}$/.test(String(value));
  return z.preprocess(
    (value) => (ambiguous(value) ? value : withoutSeparators(value)),
    z.int({ error }).min(min, error).max(max, error),
  );
}

export function decimal(min: number, max: number): z.ZodType<number> {
  const error = `must be a number from ${min} to ${max}, written like 0.5`;
  return z.preprocess((value) => Number(lowerCase(value)), z.number({ error }).min(min, error).max(max, error));
}

/** Reads text as YAML. The parser's own message is left out, because it quotes the text, which may contain keys. */
export function fromYaml(value: unknown, context: z.RefinementCtx): unknown {
  if (typeof value !== 'string') return value;
  try {
    return parse(value, { schema: 'failsafe', logLevel: 'error' });
  } catch {
    context.addIssue('is not valid YAML; check its indentation and quotes');
    return z.NEVER;
  }
}

/** `Min_Severity`, `minSeverity` and `min severity` all mean `min-severity`. */
export function canonicalName(name: string): string {
  return name
    .trim()
    .replace(/(?<=[a-z])(?=[A-Z])|[_ ]+/g, '-')
    .toLowerCase();
}

/** A mapping with canonical names and without its empty entries, because an empty value counts as unset. */
export function normalizeKeys(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item != null && (typeof item !== 'string' || item.trim()));
  return Object.fromEntries(entries.map(([name, item]) => [canonicalName(name), item]));
}
