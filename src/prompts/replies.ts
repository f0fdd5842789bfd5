import * as z from 'zod';
import type { Check, RawFinding } from '../findings/finding.js';
import { LIMITS } from '../util/limits.js';
import type { Severity } from '../util/severity.js';
import { oneLine, shorten, visible } from '../util/text.js';
import { jsonValuesIn } from './reply-json.js';

export interface ReviewReply {
  /** Missing when the reply only asks for more code. */
  claims?: RawFinding[];
  needs: string[];
}

const MOST = { needs: 5, title: 200, body: 6000, code: 6000 };

const text = z
  .union([z.string(), z.array(z.string()).transform((lines) => lines.join('\n'))])
  .optional()
  .catch(undefined);
const lowerKeys = (value: unknown): unknown =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).map(([name, item]) => [name.toLowerCase(), item]))
    : value;

const claim = z.preprocess(
  lowerKeys,
  z
    .object({
      path: text,
      file: text,
      line: z.unknown().optional(),
      quote: text,
      code: text,
      severity: text,
      title: text,
      body: text,
      description: text,
      message: text,
      suggestion: text,
    })
    .transform((said): RawFinding => {
      const body = visible((said.body ?? said.description ?? said.message ?? '').replaceAll('\r\n', '\n')).trim();
      return {
        path: said.path ?? said.file ?? '',
        line: Number(/\d{1,9}/.exec(JSON.stringify(said.line ?? ''))?.[0]) || undefined,
        quote: (said.quote ?? said.code ?? '').slice(0, MOST.code),
        severity: severityOf(said.severity ?? ''),
        title: shorten(oneLine(said.title?.trim() || body), MOST.title),
        body: shorten(body, MOST.body),
        suggestion:
          said.suggestion?.trim() && said.suggestion.length <= MOST.code && said.suggestion !== 'null'
            ? said.suggestion
            : undefined,
      };
    })
    // A weak model that is held to the schema fills it with scraps.
    .refine(({ path, quote, title, body }) => /\p{L}/u.test(title + body) && (path + quote).trim() !== ''),
);

const claims = z.array(claim).max(LIMITS.findingsInReply);
const needs = z.array(z.string()).transform((all) =>
  all
    .filter((need) => need.trim())
    .slice(0, MOST.needs)
    .map((need) => shorten(need, MOST.title)),
);

const review = z.preprocess(
  lowerKeys,
  z.union([
    z.object({ findings: claims, need: needs.catch([]) }),
    z.object({ findings: z.undefined().optional(), need: needs.refine((all) => all.length > 0) }),
    claims.transform((findings) => ({ findings, need: [] })),
  ]),
);

/** A word that is not known counts as medium, so that the finding is checked and not lost. */
function severityOf(word: string): Severity {
  if (/high|critical|blocker|major|severe|error|fatal|p[01]/i.test(word)) return 'high';
  return /low|minor|nit|info|trivial|note|suggestion|style|p[34]/i.test(word) ? 'low' : 'medium';
}

/** Undefined when the reply is no review. That is a failure, and never "no findings". */
export function parseReview(reply: string): ReviewReply | undefined {
  const values = jsonValuesIn(reply).map((value) => ({ value, parsed: review.safeParse(value).data }));
  // Prose around the answer may show an empty example, which must not stand in for findings that cannot be read.
  const unreadable = values.some(
    ({ value, parsed }) => !parsed && (value === undefined || Object.hasOwn(Object(value), 'findings')),
  );
  const best =
    values.findLast(({ parsed }) => parsed?.findings?.length) ??
    (unreadable ? undefined : values.findLast(({ parsed }) => parsed));
  return best?.parsed && { claims: best.parsed.findings, needs: best.parsed.need };
}

const RESULTS: [RegExp, Check['result']][] = [
  [/^(confirm(ed)?|valid|true|yes)$/i, 'confirmed'],
  [/^(reject(ed)?|refuted|invalid|false|no)$/i, 'rejected'],
  [/^(unsure|uncertain|unknown|unclear)$/i, 'unsure'],
];

const check = z.preprocess(lowerKeys, z.object({ verdict: z.string(), reason: text }));

export function parseCheck(reply: string): Check | undefined {
  const said = jsonValuesIn(reply)
    .map((value) => check.safeParse(value).data)
    .findLast(Boolean);
  const result = RESULTS.find(([words]) => words.test(said?.verdict.trim() ?? ''))?.[1];
  return result && { result, reason: shorten(oneLine(said?.reason ?? ''), 600) };
}
