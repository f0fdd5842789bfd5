import { describe, expect, test } from 'vitest';
import { readArguments } from '../../src/cli/arguments.js';
import { COMMANDS } from '../../src/cli/flags.js';
import { VERSION } from '../../src/util/version.js';

describe('flags', () => {
  test('override variables, can be repeated, and can be turned off', () => {
    const argv = ['review', '--exclude', 'a', '--exclude=b', '--no-verify', '--hedge', 'false', '--model', 'm'];
    const { inputs } = readArguments(argv, { DIFFPOOL_MODEL: 'other', DIFFPOOL_API_KEYS: 'k' });
    expect(inputs).toMatchObject({ exclude: 'a\nb', verify: 'false', hedge: 'false', model: 'm', 'api-keys': 'k' });
  });

  test.each([
    ['review --api-keys k', /DIFFPOOL_API_KEYS/],
    ['review --fallbacks={api-keys:k}', /DIFFPOOL_FALLBACKS/],
    ['review --modle m', /Did you mean --model/],
    ['reveiw', /Did you mean review/],
    ['review --base --head x', /--base needs a value/],
    ['review --base', /--base.* missing/],
    ['review main', /--base and --head/],
    ['review --format xml', /--format must be one of/],
    ['stats . --format sarif', /--format must be one of text, json, html for stats/],
    ['stats', /one folder/],
    ['stats a b', /one folder/],
    ['review --staged --head x', /--staged.*cannot be used with.*--head/],
    ['plan --commit x --uncommitted', /cannot be used with/],
    ['demo --staged', /Unknown option '--staged'/],
  ])('%s is refused', (line, message) => expect(() => readArguments(line.split(' '), {})).toThrow(message));
});

test('--exclude adds to DIFFPOOL_EXCLUDE', () => {
  expect(readArguments(['plan', '--exclude', 'b'], { DIFFPOOL_EXCLUDE: 'a' }).inputs.exclude).toBe('a\nb');
});

test('a boolean flag may stand alone, and an inline value may start with dashes', () => {
  const { inputs, flags } = readArguments(['bench', '--yes', '--verify', '--instructions=--strict'], {});
  expect(flags.yes).toBe(true);
  expect(inputs).toMatchObject({ verify: 'true', instructions: '--strict' });
});

test.each(['--api-keys=hunter2', '--api-key=hunter2', '--api-key hunter2'])(
  'the error for %s omits the key',
  (flag) => {
    expect(() => readArguments(['review', ...flag.split(' ')], {})).toThrow(/^(?!.*hunter2)/s);
  },
);

describe('help', () => {
  test.each(['', 'help', '--help', '-h'])('%j lists the commands', (line) => {
    expect(readArguments(line ? [line] : [], {}).text).toMatch(/review[\s\S]*doctor[\s\S]*DIFFPOOL_API_KEYS/);
  });

  test("a command's help lists the settings and only its own flags", () => {
    const { text } = readArguments(['bench', '--help'], {});
    expect(text).toMatch(/diffpool bench[\s\S]*--concurrency[\s\S]*--base-url/);
    expect(text).not.toMatch(/--format|--api-keys|--staged|--exclude/);
  });

  test.each(Object.entries(COMMANDS))('the help of %s fits 80 columns, with examples that parse', (command, spec) => {
    const { text } = readArguments([command, '--help'], {});
    expect(text.split('\n').filter((line) => line.length > 80)).toEqual([]);
    for (const example of spec.examples.filter((line) => line.startsWith('diffpool'))) {
      expect(text).toContain(example);
      expect(readArguments(example.replace(/ >.*/, '').split(' ').slice(1), {})).toMatchObject({ command });
    }
  });

  test.each(['--version', '-v'])('%s prints the version', (flag) => {
    expect(readArguments([flag], {})).toEqual({ text: `${VERSION}\n` });
  });
});

test("a command's option before the command gets a remedy", () => {
  expect(() => readArguments(['--base', 'main', 'review'], {})).toThrow('after it');
});
