// The CLI's commands and flags, as data.
import * as z from 'zod';
import { flag, names, oneOf, wholeNumber } from '../config/parsers.js';
import { githubFields, INPUT_NAMES, type InputName, ruleFields } from '../config/schema.js';

const REPORT_FORMATS = ['text', 'json', 'md', 'html', 'sarif'] as const;

/** Flags that only the CLI has. */
export const flagsSchema = z.object({
  base: z
    .string()
    .optional()
    .describe("The branch that the change would be merged into. By default, the remote's default branch."),
  head: z.string().optional().describe('The last commit to review. By default, `HEAD`.'),
  staged: flag.optional().describe('Review what is staged.'),
  uncommitted: flag.optional().describe('Review staged, unstaged and untracked files.'),
  commit: z.string().optional().describe('Review one commit, against its first parent.'),
  config: z.string().optional().describe("A config file on disk, in place of the base branch's."),
  format: oneOf(REPORT_FORMATS).default('text'),
  concurrency: names
    .pipe(z.array(wholeNumber(1, 256) as z.ZodType<number, string>))
    .optional()
    .describe('The numbers of parallel requests per key to try. By default, 1, 2, 4 and so on up to `max-in-flight`.'),
  yes: z.stringbool().default(false).describe('Spend the tokens without asking.'),
});
export type Flags = z.output<typeof flagsSchema>;

const GITHUB_ONLY: readonly string[] = [...Object.keys(githubFields), 'max-comments', 'dismiss-by', 'replies', 'learn'];

/** The action's inputs that are also flags. */
export const SETTING_NAMES = INPUT_NAMES.filter((name) => name !== 'api-keys' && !GITHUB_ONLY.includes(name));

const RULE_SETTINGS = SETTING_NAMES.filter((name) => name in ruleFields || ['defaults', 'config-file'].includes(name));
const ENDPOINT_SETTINGS: InputName[] = [
  'model',
  'base-url',
  'api',
  'temperature',
  'reasoning-effort',
  'max-output-tokens',
  'headers',
  'idle-timeout',
  'request-timeout',
];

/** These choose what is reviewed, so a command that ignored them would mislead. */
export const CHANGE_FLAGS = ['staged', 'uncommitted', 'commit', 'config'] as const;

export interface CommandSpec {
  description: string;
  /** The flags and the settings that the command uses, and that its help lists. */
  flags: readonly (keyof Flags)[];
  settings: readonly InputName[];
  formats?: readonly Flags['format'][];
  examples: readonly string[];
}

export const COMMANDS = {
  review: {
    description: 'Review a branch, a commit or uncommitted work',
    flags: ['base', 'head', ...CHANGE_FLAGS, 'format'],
    settings: SETTING_NAMES,
    formats: REPORT_FORMATS,
    examples: [
      'export DIFFPOOL_API_KEYS=key1,key2',
      'diffpool review --base-url https://api.openai.com/v1 --model NAME',
      'diffpool review --staged --fail-on high',
    ],
  },
  plan: {
    description: "Show a review's rules, files and cost, without calling a model",
    flags: ['base', 'head', ...CHANGE_FLAGS, 'format'],
    settings: ['model', 'base-url', 'prices', 'max-in-flight', 'max-chunk-chars', 'token-budget', ...RULE_SETTINGS],
    formats: ['text', 'json'],
    examples: ['diffpool plan --uncommitted --config .github/diffpool.yml'],
  },
  doctor: {
    description: 'Test each key and model, and explain each failure',
    flags: [],
    settings: [...ENDPOINT_SETTINGS, 'fallbacks', 'pool-url'],
    examples: ['diffpool doctor --base-url https://api.openai.com/v1 --model NAME'],
  },
  bench: {
    description: "Measure the keys' throughput, and recommend max-in-flight",
    flags: ['concurrency', 'yes'],
    settings: [...ENDPOINT_SETTINGS, 'max-in-flight', 'token-budget'],
    examples: ['diffpool bench --concurrency 2,4,8'],
  },
  demo: {
    description: 'Review a sample repository, with a scripted model if no key is set',
    flags: ['format'],
    settings: ['model', 'base-url', 'api'],
    formats: REPORT_FORMATS,
    examples: ['diffpool demo --format html > report.html'],
  },
  stats: {
    description: 'Add up the report.json files below a folder',
    flags: ['format'],
    settings: [],
    formats: ['text', 'json', 'html'],
    examples: ['diffpool stats reports --format html > stats.html'],
  },
} satisfies Record<string, CommandSpec>;
export type CommandName = keyof typeof COMMANDS;

/** These may stand alone, take a value, or be turned off with `--no-`. */
export const BOOLEAN_FLAGS = ['yes', 'verify', 'hedge', 'fail-on-incomplete'];

/** These take no value. */
export const SWITCHES = ['staged', 'uncommitted'];

/** These add up when they are given more than once. */
export const REPEATABLE_FLAGS = ['model', 'exclude', 'include', 'headers', 'instructions'];

/** Flags that cannot be used with the one that they are listed under. */
export const CONFLICTS: Partial<Record<keyof Flags, string[]>> = {
  staged: ['uncommitted', 'commit', 'head'],
  uncommitted: ['commit', 'head'],
  commit: ['base', 'head'],
};
