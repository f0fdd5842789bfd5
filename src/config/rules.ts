import { UserError } from '../util/errors.js';
import { atLeast, type Severity } from '../util/severity.js';
import { type Config, type DismissBy, type Inputs, RULE_DEFAULTS } from './schema.js';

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
}

/** An input overrides the config file, which overrides the default. */
export function mergeRules(inputs: Inputs, config: Config): Rules {
  const minSeverity = inputs['min-severity'] ?? config['min-severity'] ?? RULE_DEFAULTS['min-severity'];
  const failOn = inputs['fail-on'] ?? config['fail-on'] ?? RULE_DEFAULTS['fail-on'];
  if (failOn !== 'none' && !atLeast(failOn, minSeverity)) {
    throw new UserError(
      `fail-on (${failOn}) is below min-severity (${minSeverity}), so findings that are not posted could fail the step. Raise fail-on or lower min-severity.`,
    );
  }
  return {
    minSeverity,
    failOn,
    failOnIsSet: (inputs['fail-on'] ?? config['fail-on']) !== undefined,
    maxComments: inputs['max-comments'] ?? config['max-comments'] ?? RULE_DEFAULTS['max-comments'],
    exclude: inputs.exclude ?? config.exclude ?? [],
    include: inputs.include ?? config.include ?? [],
    instructions: [config.instructions, inputs.instructions].filter(Boolean).join('\n'),
    pathInstructions: config['path-instructions'] ?? [],
    language: inputs.language ?? config.language,
    verify: inputs.verify ?? config.verify ?? RULE_DEFAULTS.verify,
    dismissBy: inputs['dismiss-by'] ?? config['dismiss-by'] ?? RULE_DEFAULTS['dismiss-by'],
    replies: inputs.replies ?? config.replies ?? RULE_DEFAULTS.replies,
    learn: inputs.learn ?? config.learn ?? RULE_DEFAULTS.learn,
  };
}

/** The config file's path in the repository, or undefined for `none`. */
export function configPath(inputs: Inputs): string | undefined {
  const path = inputs['config-file'].replaceAll('\\', '/').replace(/^\.?\/+/, '');
  return path.toLowerCase() === 'none' ? undefined : path;
}
