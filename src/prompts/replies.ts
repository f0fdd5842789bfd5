// Reads a model's reply. Models misspell and leave out fields, so one bad field or finding costs only itself.
import * as z from 'zod';
import type { Check, RawFinding } from '../findings/finding.js';
import { LIMITS } from '../util/limits.js';
import type { Severity } from '../util/severity.js';
import { oneLine, shorten, visible } from '../util/text.js';
import { jsonValuesIn } from './reply-json.js';

export interface ReviewReply {
  findings: RawFinding[];
  need: string[];
}

export interface CheckReply {
  /** Missing when the reply only asks for code. */
  check?: Check;
  need: string[];
}

const MAX_ITEMS = { reviewNeed: 12, checkNeed: 4, evidence: 4 };
const MAX_CHARS = { item: 200, title: 200, body: 6000, code: 6000, reason: 600 };

const SEVERITY_WORDS: Record<Severity, RegExp> = {
  high: /\b(high|critical|blocker|major|severe|error|fatal|p[01])\b/i,
  medium: /\b(medium|moderate|warning|p2)\b/i,
  low: /\b(low|minor|nit(pick)?|info(rmational)?|trivial|note|suggestion|style|p[34])\b/i,
};
const VERDICT_WORDS: [Check['result'], RegExp][] = [
  ['confirmed', /^(confirm(ed)?|valid|true|yes)$/i],
  ['rejected', /^(reject(ed)?|refuted|invalid|false|no)$/i],
  ['unsure', /^(unsure|uncertain|unknown|unclear)$/i],
];

export const optionalText = z
  .union([z.string(), z.array(z.string()).transform((lines) => lines.join('\n'))])
  .optional()
  .catch(undefined);

const lineNumber = z
  .union([z.number(), z.string(), z.array(z.union([z.number(), z.string()]))])
  .transform((value) => Number(/\d{1,9}/.exec(String(value))?.[0]) || undefined)
  .optional()
  .catch(undefined);

export function neededItems(max: number): z.ZodType<string[]> {
  return z
    .unknown()
    .transform((value) => [value].flat().filter((item) => typeof item === 'string'))
    .transform((all) => all.map((item) => item.trim().slice(0, MAX_CHARS.item)).filter(Boolean))
    .transform((all) => [...new Set(all)].slice(0, max))
    .default([]);
}

function lowerKeys(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name.toLowerCase(), item]));
}

/** The JSON objects in a reply that fit `schema`, whatever the letter case of their field names. */
export function fieldsIn<T>(reply: string, schema: z.ZodType<T>): T[] {
  return jsonValuesIn(reply).flatMap((value) => schema.safeParse(lowerKeys(value)).data ?? []);
}

const findingFields = z.object({
  path: optionalText,
  file: optionalText,
  line: lineNumber,
  quote: optionalText,
  code: optionalText,
  severity: optionalText,
  title: optionalText,
  body: optionalText,
  description: optionalText,
  message: optionalText,
  evidence: neededItems(MAX_ITEMS.evidence),
  suggestion: optionalText,
});
const reviewFields = z.object({
  findings: z.array(z.unknown()).max(LIMITS.findingsInReply).optional(),
  need: neededItems(MAX_ITEMS.reviewNeed),
});
const checkFields = z.object({
  verdict: optionalText,
  reason: optionalText,
  severity: optionalText,
  duplicate_of: optionalText,
  need: neededItems(MAX_ITEMS.checkNeed),
});

/** Undefined when the reply is not a review. That is a failure, and never "no findings". */
export function parseReview(reply: string): ReviewReply | undefined {
  const entries: unknown[] = [];
  const need: string[] = [];
  let hasList = false;
  for (const value of jsonValuesIn(reply)) {
    const fields = Array.isArray(value) ? { findings: value } : lowerKeys(value);
    const part = reviewFields.safeParse(fields).data;
    // A part that cannot be read may hold findings, so the other parts cannot stand in for it.
    if (!part && (value === undefined || Object.hasOwn(Object(fields), 'findings'))) return undefined;
    hasList ||= part?.findings !== undefined;
    entries.push(...(part?.findings ?? []));
    need.push(...(part?.need ?? []));
  }
  const findings = entries.flatMap((entry) => parseFinding(entry) ?? []);
  const isReview = findings.length > 0 || (hasList && !entries.length);
  if (!isReview && !need.length) return undefined;
  return { findings, need: [...new Set(need)].slice(0, MAX_ITEMS.reviewNeed) };
}

function parseFinding(entry: unknown): RawFinding | undefined {
  const fields = findingFields.safeParse(lowerKeys(entry)).data;
  if (!fields) return undefined;
  const body = visible((fields.body ?? fields.description ?? fields.message ?? '').replaceAll('\r\n', '\n')).trim();
  const title = oneLine(fields.title?.trim() || body);
  const path = fields.path ?? fields.file ?? '';
  const quote = fields.quote ?? fields.code ?? '';
  // A weak model that is held to the schema fills it with fragments.
  if (!/\p{L}/u.test(title + body) || !(path + quote).trim()) return undefined;
  const { suggestion = '' } = fields;
  const hasSuggestion = suggestion.trim() !== '' && suggestion !== 'null' && suggestion.length <= MAX_CHARS.code;
  return {
    path,
    line: fields.line,
    quote: quote.slice(0, MAX_CHARS.code),
    // An unknown word counts as medium, so that the finding is checked and not lost.
    severity: parseSeverity(fields.severity) ?? 'medium',
    title: shorten(title, MAX_CHARS.title),
    body: shorten(body, MAX_CHARS.body),
    evidence: fields.evidence,
    suggestion: hasSuggestion ? suggestion : undefined,
  };
}

/** The first severity word decides, since a remark may follow it: "low - only the error text". */
function parseSeverity(words = ''): Severity | undefined {
  const [first] = Object.entries(SEVERITY_WORDS)
    .map(([severity, pattern]) => ({ severity: severity as Severity, at: words.replaceAll('_', ' ').search(pattern) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  return first?.severity;
}

export function parseCheck(reply: string): CheckReply | undefined {
  const fields = fieldsIn(reply, checkFields).findLast((part) => part.verdict || part.need.length);
  if (!fields) return undefined;
  const [result] = VERDICT_WORDS.find(([, words]) => words.test(fields.verdict?.trim() ?? '')) ?? [];
  if (!result) return fields.need.length ? { need: fields.need } : undefined;
  const check = {
    result,
    reason: shorten(oneLine(fields.reason ?? ''), MAX_CHARS.reason),
    severity: parseSeverity(fields.severity),
    duplicateOf: fields.duplicate_of?.match(/^\W*(?!null|none)(\w{1,16})\W*$/i)?.[1]?.toLowerCase(),
  };
  return { check, need: fields.need };
}
