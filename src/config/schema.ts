// The one schema behind action inputs, CLI flags and the config file.
import * as z from 'zod';
import { SEVERITIES } from '../util/severity.js';
import { APIS, parseEndpoint } from './endpoint.js';
import {
  decimal,
  flag,
  fromYaml,
  globs,
  keyList,
  names,
  normalizeKeys,
  oneOf,
  prose,
  unquote,
  wholeNumber,
} from './parsers.js';

const line = z.string({ error: 'must be text' }).transform(unquote);

const address = line.transform((text, context) => {
  const read = parseEndpoint(text);
  if (!read) context.addIssue('must be an http(s) address with no password in it, such as https://api.openai.com/v1');
  return read ?? z.NEVER;
});

const HEADER_ERROR = 'must hold one "Name: value" a line';

/** Header lines, unlike YAML, take a value that holds ": " or " #". */
function readHeaderLines(text: string): [string, string][] {
  const lines = text.split(/\r?\n|,\s*(?=[\w-]+: )/).filter((header) => header.trim());
  return lines.map((header) => {
    const [, name = '', value = ''] = /^([^:=]*)[:=](.*)$/s.exec(header) ?? [];
    return [unquote(name), unquote(value)];
  });
}

const headers = z.preprocess(
  (value, context) =>
    typeof value === 'string' && !value.trim().startsWith('{')
      ? Object.fromEntries(readHeaderLines(value))
      : fromYaml(value, context),
  z
    .record(z.string(), z.string({ error: HEADER_ERROR }), { error: HEADER_ERROR })
    .refine(
      (all) => Object.entries(all).every(([name, value]) => /^[\w-]+$/.test(name) && /^[ -~]*$/.test(value)),
      HEADER_ERROR,
    ),
);

const PRICE_ERROR = 'must be US dollars a million tokens, written like 2.5';
const dollars = z
  .string({ error: PRICE_ERROR })
  .transform((text) => text.replace(/^\s*\$/, '').trim())
  .refine((text) => /^\d*\.?\d+$/.test(text), PRICE_ERROR)
  .transform(Number);

const price = z.strictObject(
  { input: dollars, 'cached-input': dollars.optional(), 'cache-write': dollars.optional(), output: dollars },
  { error: 'must be a mapping such as {input: 2, output: 10}' },
);
export type ModelPrice = z.output<typeof price>;

/** By the model's name in lower case. */
const prices = z
  .preprocess(
    fromYaml,
    z.record(z.string(), z.preprocess(normalizeKeys, price), {
      error: 'must be a YAML map such as "MODEL: {input: 2, output: 10}"',
    }),
  )
  .transform((all) => new Map(Object.entries(all).map(([model, value]) => [model.toLowerCase(), value])));

const endpointFields = {
  'api-keys': keyList
    .optional()
    .describe('The pool: keys separated by commas or new lines, or `none` for a server without keys.'),
  model: names.optional().describe('One model, or a list tried in order on this endpoint.'),
  'base-url': address.optional().describe("The provider's address. `/v1` is added when the path has no version."),
  api: oneOf(APIS)
    .optional()
    .describe(
      "The wire format: `chat`, `responses` or `messages`. Unset, it follows a pasted endpoint path, is `messages` for Anthropic's host and for paths such as `/anthropic`, and else `chat`.",
    ),
  temperature: decimal(0, 2).optional().describe('Sent only when set.'),
  'reasoning-effort': line
    .transform((text) => text.toLowerCase())
    .optional()
    .describe("Sent only when set, in the provider's own words, such as `low`."),
  'max-output-tokens': wholeNumber(1)
    .optional()
    .describe('Most tokens of one reply, thinking included. Unset, the model may write as much as it can.'),
  headers: headers
    .optional()
    .describe(
      'Extra HTTP headers for this endpoint, one `Name: value` a line. Their values are masked, except for `Referer`, `X-Title` and the like.',
    ),
};

const fallback = z.strictObject(endpointFields, { error: 'must be a YAML list of entries such as "- model: NAME"' });
export type EndpointInputs = z.output<typeof fallback>;

const fallbacks = z.preprocess(
  (value, context) => [fromYaml(value, context)].flat().map(normalizeKeys),
  z.array(fallback),
);

export const DISMISSERS = ['write', 'non-author', 'maintain'] as const;
export type DismissBy = (typeof DISMISSERS)[number];

/** Settings that the config file may hold too. A default here would override the file's value. */
export const ruleFields = {
  'min-severity': oneOf(SEVERITIES)
    .optional()
    .describe('The lowest severity that is posted: `high`, `medium` or `low`.'),
  'fail-on': oneOf(['none', ...SEVERITIES])
    .optional()
    .describe('Fail while a finding of this severity or above is open. Not below `min-severity`.'),
  'max-comments': wholeNumber(0, 100)
    .optional()
    .describe('Inline comments a run, most severe first. The rest are listed in the summary.'),
  exclude: globs
    .optional()
    .describe('Globs to skip, on top of the built-in filter. They are never sent, not even as context.'),
  include: globs.optional().describe('Globs to take back out of the built-in filter.'),
  instructions: prose.optional().describe("The team's own rules. Those of all layers are joined."),
  language: line.optional().describe('The language that findings are written in.'),
  verify: flag.optional().describe('Check each finding with a second request before it is posted.'),
  'dismiss-by': oneOf(DISMISSERS)
    .optional()
    .describe(
      "Who can dismiss a finding: `write` (anyone with write access), `non-author` (the same, except the pull request's author) or `maintain`.",
    ),
  replies: flag
    .optional()
    .describe("Answer replies in a finding's thread, when the workflow runs on `pull_request_review_comment`."),
  learn: flag.optional().describe("Use the reasons given for dismissals on this repository's merged pull requests."),
};

export const RULE_DEFAULTS = {
  'min-severity': 'medium',
  'fail-on': 'none',
  'max-comments': 20,
  verify: true,
  'dismiss-by': 'write',
  replies: true,
  learn: true,
} as const;

/** Inputs that mean something only on GitHub. */
export const githubFields = {
  'github-token': line.optional().describe('The token that reads the pull request and posts the review.'),
  'pr-number': z
    .preprocess(
      (value) => String(value).replace(/^\s*#|^.*\/pull\/(?=\d)|(?<=\d)\/.*$/g, ''),
      wholeNumber(1, 2 ** 31 - 1),
    )
    .optional()
    .describe('The pull request to review on `workflow_dispatch`.'),
  name: line
    .refine(
      (text) => /^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,63}$/u.test(text),
      'may hold up to 64 letters, digits, spaces, dots, dashes and underscores',
    )
    .default('diffpool')
    .describe("Names this reviewer's summary, threads, status and artifact, so that two can share a pull request."),
  comment: flag.default(true).describe('`false` writes only the artifact and the job summary.'),
  'retention-days': wholeNumber(1, 400).default(14).describe('How long the artifact is kept.'),
  full: flag.default(false).describe('Review everything again.'),
};

export const inputsSchema = z.object({
  ...endpointFields,
  fallbacks: fallbacks
    .optional()
    .describe(
      'A YAML list of `{model, base-url, api, api-keys, temperature, reasoning-effort, max-output-tokens, headers}`, tried after `model`.',
    ),
  'max-in-flight': wholeNumber(1, 256)
    .default(8)
    .describe('Most requests at once on one key, over all runs when `pool-url` is set.'),
  hedge: flag
    .default(true)
    .describe('Send a second copy of a request that is far slower than its peers, for at most 15% more requests.'),
  'idle-timeout': decimal(0.1, 86_400)
    .default(300)
    .describe('Seconds without an event or a keep-alive before a request is given up.'),
  'request-timeout': decimal(0.1, 86_400)
    .optional()
    .describe('Seconds for one whole request. Unset, a request may take as long as it shows signs of life.'),
  'time-budget': wholeNumber(1, 86_400)
    .default(900)
    .describe('Seconds for the whole review. What is done by then is published.'),
  'token-budget': wholeNumber(0).default(2_000_000).describe('Input plus output tokens for one run. 0 is unlimited.'),
  prices: prices
    .optional()
    .describe(
      'A YAML map of model to `{input, cached-input, cache-write, output}`, in US dollars a million tokens. Unset, a built-in table is used.',
    ),
  'max-chunk-chars': wholeNumber(1000, 4_000_000)
    .default(120_000)
    .describe('Most characters of code in one conversation: the diff, its context and what the model asks for.'),
  'pool-url': line
    .refine(
      (text) => /^rediss?:\/\/./i.test(text) && URL.canParse(text),
      'must be a redis:// or rediss:// address, with any password percent-encoded',
    )
    .optional()
    .describe('A Redis or Valkey URL, to share the pool between runs.'),
  'fail-on-incomplete': flag.default(true).describe('Whether a `partial` or `unavailable` review fails.'),
  'config-file': line.default('.github/diffpool.yml').describe("Read from the base branch's tip. `none` ignores it."),
  defaults: z
    .string()
    .optional()
    .describe("An organisation's rules, as YAML in the config file's form. A repository's file may override them."),
  ...githubFields,
  ...ruleFields,
});

export type Inputs = z.output<typeof inputsSchema>;
export type InputName = keyof typeof inputsSchema.shape;
export const INPUT_NAMES = Object.keys(inputsSchema.shape) as InputName[];

const pathInstruction = z.strictObject(
  { paths: globs, instructions: prose },
  { error: 'needs "paths" and "instructions"' },
);

export const configSchema = z.strictObject(
  {
    ...ruleFields,
    'path-instructions': z
      .array(z.preprocess(normalizeKeys, pathInstruction), {
        error: 'must be a list of entries with "paths" and "instructions"',
      })
      .optional()
      .describe('Instructions that apply only to some paths.'),
  },
  { error: 'must be a mapping of settings, such as "min-severity: high"' },
);

export type Config = z.output<typeof configSchema>;

export const NESTED_NAMES = {
  fallbacks: Object.keys(endpointFields),
  prices: Object.keys(price.shape),
  'path-instructions': Object.keys(pathInstruction.shape),
};
