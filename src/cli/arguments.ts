import { type Command, CommanderError } from 'commander';
import type { RawInputs } from '../config/inputs.js';
import { describeIssue } from '../config/messages.js';
import { canonicalName } from '../config/parsers.js';
import { ADDITIVE_RULES } from '../config/rules.js';
import { UserError } from '../util/errors.js';
import { COMMANDS, type CommandName, type CommandSpec, type Flags, flagsSchema, SETTING_NAMES } from './flags.js';
import { createProgram } from './program.js';

/** Either a command to run, or text to print, such as the help. `folder` is the argument of `stats`. */
export type ParsedArgs = { text: string } | { command: CommandName; inputs: RawInputs; flags: Flags; folder?: string };

const KEYS_ARE_VISIBLE = 'because other users of this machine can see a command line';

export function inputsFromEnvironment(env: NodeJS.ProcessEnv): RawInputs {
  const variableName = (name: string): string => `DIFFPOOL_${name.toUpperCase().replaceAll('-', '_')}`;
  return Object.fromEntries([...SETTING_NAMES, 'api-keys'].map((name) => [name, env[variableName(name)]]));
}

export function readArguments(argv: string[], env: NodeJS.ProcessEnv): ParsedArgs {
  let text = '';
  let chosen: Command | undefined;
  const write = (output: string): void => {
    text += output;
  };
  const program = createProgram(argv, write, (command) => {
    chosen = command;
  });
  try {
    program.parse(argv, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0 && error.code !== 'commander.help') throw new UserError(describeError(error, argv));
  }
  if (!chosen) return { text };

  const options = Object.entries(chosen.optsWithGlobals());
  const given = Object.fromEntries(options.map(([name, value]) => [canonicalName(name), String(value)]));
  if ('api-keys' in given) throw new UserError(`Put keys in DIFFPOOL_API_KEYS, ${KEYS_ARE_VISIBLE}.`);
  if (/api.?keys/i.test(given.fallbacks ?? ''))
    throw new UserError(`Put fallbacks that have keys in DIFFPOOL_FALLBACKS, ${KEYS_ARE_VISIBLE}.`);
  const command = chosen.name() as CommandName;
  const inputs = mergeInputs(inputsFromEnvironment(env), given);
  return { command, inputs, flags: readFlags(command, given), folder: chosen.args[0] };
}

function readFlags(command: CommandName, given: Record<string, string>): Flags {
  const flags = flagsSchema.safeParse(given);
  if (!flags.success) throw new UserError(flags.error.issues.map((issue) => `--${describeIssue(issue)}`).join(' '));
  const { formats }: CommandSpec = COMMANDS[command];
  if (formats && !formats.includes(flags.data.format))
    throw new UserError(`--format must be one of ${formats.join(', ')} for ${command}.`);
  return flags.data;
}

/** A flag replaces a variable, except for the rules that add up: `--exclude` must not undo DIFFPOOL_EXCLUDE. */
function mergeInputs(variables: Record<string, string | undefined>, flags: Record<string, string>): RawInputs {
  const joined = ADDITIVE_RULES.filter((name) => variables[name] && flags[name] !== undefined).map((name) => [
    name,
    `${variables[name]}\n${flags[name]}`,
  ]);
  return { ...variables, ...flags, ...Object.fromEntries(joined) };
}

function describeError({ code, message }: CommanderError, [first]: readonly string[]): string {
  if (code === 'commander.missingArgument' || message.includes("arguments for 'stats'"))
    return 'stats takes one folder, as in "diffpool stats reports".';
  if (code === 'commander.excessArguments')
    return 'This command takes only options. Name the commits with --base and --head, or with --commit.';
  // The value of a misspelled option is dropped, because it may be a key.
  const problem = message.replace(/^error: /, '').replace(/=.*'/s, "'");
  const isTooEarly = code === 'commander.unknownOption' && first?.startsWith('-');
  const remedy = isTooEarly ? '. Put a command\'s own options after it, as in "diffpool review --base main".' : '';
  return `${problem.charAt(0).toUpperCase()}${problem.slice(1)}${remedy}`;
}
