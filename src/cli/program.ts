// The commander program, with a help page for each command.
import { Command, Help, Option } from 'commander';
import { inputsSchema, RULE_DEFAULTS } from '../config/schema.js';
import { UserError } from '../util/errors.js';
import { VERSION } from '../util/version.js';
import {
  BOOLEAN_FLAGS,
  CHANGE_FLAGS,
  COMMANDS,
  CONFLICTS,
  type CommandSpec,
  type Flags,
  flagsSchema,
  REPEATABLE_FLAGS,
  SETTING_NAMES,
  SWITCHES,
} from './flags.js';

const SETTINGS_NOTE = `
Keys come from DIFFPOOL_API_KEYS. Each setting can also be an environment
variable, such as DIFFPOOL_MODEL or DIFFPOOL_BASE_URL.`;

export function createProgram(
  argv: string[],
  write: (text: string) => void,
  onCommand: (command: Command) => void,
): Command {
  const program = new Command('diffpool')
    .usage('<command> [options]')
    .version(VERSION, '-v, --version')
    .exitOverride()
    .configureOutput({ writeOut: write, writeErr: write, outputError: () => {} })
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText('after', `${SETTINGS_NOTE}\n\nRun "diffpool COMMAND --help" for a command's options and an example.`)
    // Declared only so that it can be refused with advice.
    .addOption(new Option('--api-keys <keys>').hideHelp());

  // Every command accepts every setting, before or after its name. Its help lists those that it uses.
  const defaults: Record<string, unknown> = { ...RULE_DEFAULTS, ...inputsSchema.parse({}) };
  for (const name of SETTING_NAMES) {
    const defaultNote = defaults[name] === undefined ? '' : ` (default: ${defaults[name]})`;
    for (const option of createOptions(name, `${inputsSchema.shape[name].description}${defaultNote}`, argv))
      program.addOption(option.helpGroup('Settings:').hideHelp());
  }
  for (const [name, spec] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(spec.description);
    if (name === 'stats') command.argument('<folder>', 'A folder of downloaded and unpacked artifacts.');
    addFlags(command, spec, argv);
    addHelp(command, spec, program.options);
    command.action(() => onCommand(command));
  }
  return program;
}

function addFlags(command: Command, { flags, formats = [] }: CommandSpec, argv: string[]): void {
  for (const name of Object.keys(flagsSchema.shape) as (keyof Flags)[]) {
    const isUsed = flags.includes(name);
    if (!isUsed && CHANGE_FLAGS.some((flag) => flag === name)) continue;
    const description = flagsSchema.shape[name].description ?? `One of ${formats.join(', ')}. (default: text)`;
    for (const option of createOptions(name, description, argv))
      command.addOption(option.conflicts(CONFLICTS[name] ?? []).hideHelp(option.hidden || !isUsed));
  }
}

function addHelp(command: Command, { settings, examples }: CommandSpec, allSettings: readonly Option[]): void {
  const used = allSettings.filter((option) => !option.negate && settings.some((name) => name === option.name()));
  command.configureHelp({ visibleOptions: () => [...new Help().visibleOptions(command), ...used] });
  const example = `\nExample:\n${examples.map((line) => `  ${line}`).join('\n')}`;
  command.addHelpText('after', settings.length ? `${SETTINGS_NOTE}\n${example}` : example);
}

function createOptions(name: string, markdown: string, argv: string[]): Option[] {
  const description = markdown.replaceAll('`', '');
  if (SWITCHES.includes(name)) return [new Option(`--${name}`, description)];
  if (BOOLEAN_FLAGS.includes(name))
    return [new Option(`--${name} [boolean]`, description), new Option(`--no-${name}`).hideHelp()];
  const parse = (value: string, previous: string | undefined): string => {
    // commander would take the next flag as the value. `--name=--value` is still allowed.
    if (value.startsWith('--') && argv.includes(value)) throw new UserError(`--${name} needs a value.`);
    return REPEATABLE_FLAGS.includes(name) && previous !== undefined ? `${previous}\n${value}` : value;
  };
  return [new Option(`--${name} <value>`, description).argParser(parse)];
}
