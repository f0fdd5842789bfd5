import { Command, CommanderError, Option } from 'commander';
import type * as z from 'zod';
import type { RawInputs } from '../config/inputs.js';
import { describeIssue } from '../config/messages.js';
import { canonicalName } from '../config/parsers.js';
import { inputsSchema, RULE_DEFAULTS } from '../config/schema.js';
import { UserError } from '../util/errors.js';
import { VERSION } from '../util/version.js';
import {
  BOOLEAN_FLAGS,
  COMMANDS,
  type CommandName,
  type Flags,
  flagsSchema,
  REPEATABLE_FLAGS,
  SETTING_NAMES,
} from './flags.js';

/** Either a command to run, or text to print, such as the help. */
export type ParsedArgs = { text: string } | { command: CommandName; inputs: RawInputs; flags: Flags };

const KEYS_ARE_VISIBLE = 'because other users of this machine can see a command line';

const HELP_FOOTER = `
Keys come from DIFFPOOL_API_KEYS. Each setting can also be an environment variable,
such as DIFFPOOL_MODEL or DIFFPOOL_BASE_URL.

Example:
  DIFFPOOL_API_KEYS=key1,key2 diffpool review --base-url https://api.openai.com/v1 --model NAME`;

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
    if (error.exitCode !== 0 && error.code !== 'commander.help') throw new UserError(describeError(error));
  }
  if (!chosen) return { text };

  const options = Object.entries(chosen.optsWithGlobals());
  const given = Object.fromEntries(options.map(([name, value]) => [canonicalName(name), String(value)]));
  if ('api-keys' in given) throw new UserError(`Put keys in DIFFPOOL_API_KEYS, ${KEYS_ARE_VISIBLE}.`);
  if (/api.?keys/i.test(given.fallbacks ?? ''))
    throw new UserError(`Put fallbacks that have keys in DIFFPOOL_FALLBACKS, ${KEYS_ARE_VISIBLE}.`);
  const flags = flagsSchema.safeParse(given);
  if (!flags.success) throw new UserError(flags.error.issues.map((issue) => `--${describeIssue(issue)}`).join(' '));
  return {
    command: chosen.name() as CommandName,
    inputs: { ...inputsFromEnvironment(env), ...given },
    flags: flags.data,
  };
}

function createProgram(argv: string[], write: (text: string) => void, onCommand: (command: Command) => void): Command {
  const program = new Command('diffpool')
    .usage('<command> [options]')
    .version(VERSION, '-v, --version')
    .exitOverride()
    .configureOutput({ writeOut: write, writeErr: write, outputError: () => {} })
    .configureHelp({ showGlobalOptions: true })
    .addHelpText('afterAll', HELP_FOOTER)
    // Declared only so that it can be refused with advice.
    .addOption(new Option('--api-keys <keys>').hideHelp());

  const defaults: Record<string, unknown> = { ...RULE_DEFAULTS, ...inputsSchema.parse({}), format: 'text' };
  const addFlag = (command: Command, name: string, schema: z.ZodType, hidden = false): void => {
    const defaultNote = defaults[name] === undefined ? '' : ` (default: ${defaults[name]})`;
    const description = `${schema.description?.replaceAll('`', '')}${defaultNote}`;
    for (const option of createOptions(name, description, argv)) command.addOption(hidden ? option.hideHelp() : option);
  };

  for (const name of SETTING_NAMES) addFlag(program, name, inputsSchema.shape[name]);
  for (const [commandName, { description, flags }] of Object.entries(COMMANDS)) {
    const command = program.command(commandName).description(description);
    command.action(() => onCommand(command));
    for (const [name, schema] of Object.entries(flagsSchema.shape))
      addFlag(command, name, schema, !flags.some((flag) => flag === name));
  }
  return program;
}

function createOptions(name: string, description: string, argv: string[]): Option[] {
  if (BOOLEAN_FLAGS.includes(name))
    return [new Option(`--${name} [boolean]`, description), new Option(`--no-${name}`).hideHelp()];
  const parse = (value: string, previous: string | undefined): string => {
    // commander would take the next flag as the value. `--name=--value` is still allowed.
    if (value.startsWith('--') && argv.includes(value)) throw new UserError(`--${name} needs a value.`);
    return REPEATABLE_FLAGS.includes(name) && previous !== undefined ? `${previous}\n${value}` : value;
  };
  return [new Option(`--${name} <value>`, description).argParser(parse)];
}

function describeError({ code, message }: CommanderError): string {
  if (code === 'commander.excessArguments')
    return 'Commands take only options. Name the commits with --base and --head.';
  // The value of a misspelled option is dropped, because it may be a key.
  const problem = message.replace(/^error: /, '').replace(/=.*'/s, "'");
  return `${problem.charAt(0).toUpperCase()}${problem.slice(1)}`;
}
