// The CLI's commands and flags, as data.
import * as z from 'zod';
import { names, oneOf, wholeNumber } from '../config/parsers.js';
import { githubFields, INPUT_NAMES } from '../config/schema.js';

/** Flags that only the CLI has. */
export const flagsSchema = z.object({
  base: z
    .string()
    .optional()
    .describe('The branch that the change would be merged into. By default, `main` or the default branch.'),
  head: z.string().optional().describe('The commit to review. By default, `HEAD`.'),
  format: oneOf(['text', 'json', 'md', 'html', 'sarif'])
    .default('text')
    .describe('`text`, `json`, `md`, `html` or `sarif`. `plan` supports the first two.'),
  concurrency: names
    .pipe(z.array(wholeNumber(1, 256) as z.ZodType<number, string>))
    .optional()
    .describe('The numbers of parallel requests per key to try. By default, 1, 2, 4 and so on up to `max-in-flight`.'),
  yes: z.stringbool().default(false).describe('Spend the tokens without asking.'),
});
export type Flags = z.output<typeof flagsSchema>;

interface CommandSpec {
  description: string;
  /** The flags that the command uses, and that its help lists. */
  flags: readonly (keyof Flags)[];
}

export const COMMANDS = {
  review: { description: 'Review the commits that are in --head but not in --base', flags: ['base', 'head', 'format'] },
  plan: {
    description: 'Show the files, chunks and tokens of a review, without calling a model',
    flags: ['base', 'head', 'format'],
  },
  doctor: { description: 'Test each key and model, and explain each failure', flags: [] },
  bench: {
    description: 'Measure the throughput of the keys, and recommend max-in-flight',
    flags: ['concurrency', 'yes'],
  },
  demo: { description: 'Review a sample repository, with a scripted model if no key is set', flags: ['format'] },
} satisfies Record<string, CommandSpec>;
export type CommandName = keyof typeof COMMANDS;

/** The action's inputs that are also flags. */
export const SETTING_NAMES = INPUT_NAMES.filter(
  (name) => !(name in githubFields) && name !== 'api-keys' && name !== 'max-comments',
);

/** These may stand alone, take a value, or be turned off with `--no-`. */
export const BOOLEAN_FLAGS = ['yes', 'verify', 'hedge', 'fail-on-incomplete'];

/** These add up when they are given more than once. */
export const REPEATABLE_FLAGS = ['model', 'exclude', 'include', 'headers', 'instructions'];
