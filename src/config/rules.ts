import { UserError } from '../util/errors.js';
import { LIMITS } from '../util/limits.js';
import type { Severity } from '../util/severity.js';
import { parseConfig } from './config-file.js';
import { type Config, configSchema, type DismissBy, type Inputs, RULE_DEFAULTS } from './schema.js';

export type RuleName = keyof Config;
export type LayerName = 'built-in' | 'defaults' | 'config file' | 'input';

/** A value that is in effect, and the layer that it came from. */
export interface RuleSource {
  rule: RuleName;
  value: NonNullable<Config[RuleName]>;
  layer: LayerName;
}

interface Layer {
  name: LayerName;
  values: Config;
}

const RULE_NAMES = Object.keys(configSchema.shape) as RuleName[];

/** For these rules every layer counts. For the others, only the strongest layer that sets them does. */
export const ADDITIVE_RULES: readonly RuleName[] = ['exclude', 'include', 'instructions', 'path-instructions'];

/** What to review and what to say about it. */
export interface Rules {
  minSeverity: Severity;
  failOn: Severity | 'none';
  /** False when `failOn` is only the built-in default. A command or a manual run then uses the stored one. */
  failOnIsSet: boolean;
  maxComments: number;
  exclude: string[];
  include: string[];
  instructions: string;
  pathInstructions: { paths: string[]; instructions: string }[];
  language?: string;
  verify: boolean;
  dismissBy: DismissBy;
  replies: boolean;
  learn: boolean;
  /** A rule that adds up has an entry for each layer that sets it. An unset rule has none. */
  sources: RuleSource[];
}

export function mergeRules(inputs: Inputs, config: Config): Rules {
  const weakestFirst: Layer[] = [
    { name: 'built-in', values: RULE_DEFAULTS },
    { name: 'defaults', values: parseDefaults(inputs.defaults) },
    { name: 'config file', values: config },
    { name: 'input', values: inputs },
  ];
  const all = <Name extends RuleName>(rule: Name): NonNullable<Config[Name]>[] =>
    weakestFirst.map(({ values }) => values[rule]).filter((value) => value !== undefined && value !== null);
  const strongest = <Name extends keyof typeof RULE_DEFAULTS>(rule: Name): NonNullable<Config[Name]> =>
    all(rule).at(-1) as NonNullable<Config[Name]>;
  const sources = RULE_NAMES.flatMap((rule) => sourcesOf(rule, weakestFirst));
  return {
    minSeverity: strongest('min-severity'),
    failOn: strongest('fail-on'),
    failOnIsSet: layerOf(sources, 'fail-on') !== 'built-in',
    maxComments: strongest('max-comments'),
    exclude: all('exclude').flat(),
    include: all('include').flat(),
    instructions: all('instructions').filter(Boolean).join('\n'),
    pathInstructions: all('path-instructions').flat(),
    language: all('language').at(-1),
    verify: strongest('verify'),
    dismissBy: strongest('dismiss-by'),
    replies: strongest('replies'),
    learn: strongest('learn'),
    sources,
  };
}

/** The strongest layer that sets a rule. */
export function layerOf(sources: readonly RuleSource[], rule: RuleName): LayerName | undefined {
  return sources.findLast((source) => source.rule === rule)?.layer;
}

function sourcesOf(rule: RuleName, weakestFirst: readonly Layer[]): RuleSource[] {
  const sources = weakestFirst.flatMap(({ name, values }) => {
    const value = values[rule];
    return value === undefined ? [] : [{ rule, value, layer: name }];
  });
  return ADDITIVE_RULES.includes(rule) ? sources : sources.slice(-1);
}

function parseDefaults(text: string | undefined): Config {
  if (text === undefined) return {};
  const parsed = parseConfig(Buffer.byteLength(text) > LIMITS.configBytes ? undefined : text);
  if ('config' in parsed) return parsed.config;
  throw new UserError(`defaults, line ${parsed.line}: ${parsed.problem}`);
}

/** The config file's path in the repository, or undefined for `none`. */
export function configPath(inputs: Inputs): string | undefined {
  const path = inputs['config-file'].replaceAll('\\', '/').replace(/^\.?\/+/, '');
  return path.toLowerCase() === 'none' ? undefined : path;
}
