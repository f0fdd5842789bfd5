import { parseArgs } from 'node:util';
import * as z from 'zod';
import type { RawInputs } from '../config/inputs.js';
import { describeIssue, didYouMean } from '../config/messages.js';
import { names, oneOf, wholeNumber } from '../config/parsers.js';
import { githubFields, INPUT_NAMES, type InputName, inputsSchema, RULE_DEFAULTS } from '../config/schema.js';
import { UserError } from '../util/errors.js';
import { VERSION } from '../util/version.js';

const COMMANDS = {
  review: 'Review the commits that --head has and --base lacks',
  plan: 'Show the files, chunks and tokens of a review, without a model call',
  doctor: 'Test each key and model, and explain each failure',
  bench: 'Measure what the keys can carry, and recommend max-in-flight',
  demo: 'Review a sample repository; with no key set, the model is scripted',
};
type Command = keyof typeof COMMANDS;

const flagsSchema = z.object({
  base: z
    .string()
    .optional()
    .describe('The branch that the change would be merged into. Unset, `main` or the default branch.'),
  head: z.string().optional().describe('The commit to review. Unset, `HEAD`.'),
  format: oneOf(['text', 'json', 'md', 'html', 'sarif'])
    .default('text')
    .describe('`text`, `json`, `md`, `html` or `sarif`. `plan` has the first two.'),
  concurrency: names
    .pipe(z.array(wholeNumber(1, 256) as z.ZodType<number, string>))
    .optional()
    .describe('For `bench`: the requests at once on a key to try. Unset, 1, 2, 4 and so on up to `max-in-flight`.'),
  yes: z.stringbool().default(false).describe('For `bench`: spend the tokens without asking.'),
});
export type Flags = z.output<typeof flagsSchema>;

export type ParsedArgs = { text: string } | { command: Command; inputs: RawInputs; flags: Flags };

const INPUT_FLAGS = INPUT_NAMES.filter(
  (name) => !(name in githubFields) && name !== 'api-keys' && name !== 'max-comments',
);
const FLAG_NAMES = [...Object.keys(flagsSchema.shape), ...INPUT_FLAGS];
const SWITCHES = ['yes', 'verify', 'hedge', 'fail-on-incomplete'];
const LISTS = ['model', 'exclude', 'include', 'headers', 'instructions'];
const KEYS_ONLY_FROM_ENVIRONMENT = 'since other users can see a command line';

const variableOf = (name: string): string => `DIFFPOOL_${name.toUpperCase().replaceAll('-', '_')}`;

export function inputsFromEnvironment(env: NodeJS.ProcessEnv): RawInputs {
  return Object.fromEntries([...INPUT_FLAGS, 'api-keys'].map((name) => [name, env[variableOf(name)]]));
}

export function readArguments(argv: string[], env: NodeJS.ProcessEnv): ParsedArgs {
  const { given, words } = readFlags(argv);
  if ('version' in given || 'v' in given) return { text: `${VERSION}\n` };
  const [command, extra] = words;
  if (!command || command === 'help' || 'help' in given || 'h' in given) return { text: help() };
  if (!Object.hasOwn(COMMANDS, command))
    throw new UserError(`"${command}" is no command. ${didYouMean(command, Object.keys(COMMANDS))}`);
  if ('api-keys' in given) throw new UserError(`Give keys in DIFFPOOL_API_KEYS, ${KEYS_ONLY_FROM_ENVIRONMENT}.`);
  if (/api.?keys/i.test(given.fallbacks ?? ''))
    throw new UserError(`Give fallbacks that hold keys in DIFFPOOL_FALLBACKS, ${KEYS_ONLY_FROM_ENVIRONMENT}.`);
  const unknown = Object.keys(given).find((name) => !FLAG_NAMES.includes(name));
  if (unknown) throw new UserError(`--${unknown} is no flag. ${didYouMean(unknown, FLAG_NAMES)}`);
  if (extra) throw new UserError(`"${command}" takes only flags. Name the commits with --base and --head.`);

  const flags = flagsSchema.safeParse(given);
  if (!flags.success) throw new UserError(flags.error.issues.map((issue) => `--${describeIssue(issue)}`).join(' '));
  const inputs = { ...inputsFromEnvironment(env), ...given };
  return { command: command as Command, inputs, flags: flags.data };
}

/** A switch may stand alone, take a value, or be turned off with `--no-`. A list's flag may be repeated. */
function readFlags(args: string[]): { given: Record<string, string>; words: string[] } {
  const spelled = args.map((arg, index) => {
    const [, negated, name = ''] = /^--(no-)?([\w-]+)$/.exec(arg) ?? [];
    const hasValue = /^(true|false|yes|no|on|off|0|1)$/i.test(args[index + 1] ?? '');
    return SWITCHES.includes(name) && (negated || !hasValue) ? `--${name}=${!negated}` : arg;
  });
  const options = Object.fromEntries([...FLAG_NAMES, 'api-keys'].map((name) => [name, { type: 'string' as const }]));
  const { tokens, positionals } = parseArgs({ args: spelled, options, strict: false, tokens: true });
  const given: Record<string, string> = {};
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { name, value, inlineValue } = token;
    if (name in options && (value === undefined || (!inlineValue && value.startsWith('--'))))
      throw new UserError(`--${name} needs a value.`);
    given[name] = LISTS.includes(name) && name in given ? `${given[name]}\n${value}` : (value ?? '');
  }
  return { given, words: positionals };
}

function help(): string {
  const defaults: Record<string, unknown> = { ...RULE_DEFAULTS, ...inputsSchema.parse({}), format: 'text' };
  const row = (name: string, text = ''): string =>
    `  ${name.padEnd(22)}${text.replaceAll('`', '').replace(/(?=.{77})(.{1,76}) /g, `$1\n${' '.repeat(24)}`)}`;
  const flag = (name: string, schema: z.ZodType): string =>
    row(`--${name}`, `${schema.description}${defaults[name] === undefined ? '' : ` [${defaults[name]}]`}`);
  return `Usage: diffpool <command> [flags]

Commands:
${Object.entries(COMMANDS)
  .map(([name, text]) => row(name, text))
  .join('\n')}

Keys come from DIFFPOOL_API_KEYS. Each setting below can also be given as a variable,
such as DIFFPOOL_MODEL or DIFFPOOL_BASE_URL.

Flags:
${Object.entries(flagsSchema.shape)
  .map(([name, schema]) => flag(name, schema))
  .join('\n')}

Settings:
${INPUT_FLAGS.map((name: InputName) => flag(name, inputsSchema.shape[name])).join('\n')}

Example:
  DIFFPOOL_API_KEYS=key1,key2 diffpool review --base-url https://api.openai.com/v1 --model NAME
`;
}
