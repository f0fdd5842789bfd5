// The files generated from the settings schema. "npm run generate" writes them, and a test checks that they are current.
import { readFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { configSchema, DISMISSERS, INPUT_NAMES, type InputName, ruleFields } from '../src/config/schema.js';
import { SEVERITIES } from '../src/util/severity.js';
import { defaults, describe, OUTPUTS, REQUIRED } from './interface.js';
import { NESTED_ACTION, privateWorkflow, reusableWorkflow } from './reusable-workflow.js';

function actionYml(main: string): string {
  const input = (name: InputName): object => {
    // A default here would hide the config file's value.
    if (name in ruleFields)
      return {
        description: `${describe(name)}${name in defaults ? ` Unset, it comes from the config file or \`defaults\`, or is \`${defaults[name]}\`.` : ''}`,
      };
    const value = name === 'github-token' ? `\${{ github.token }}` : defaults[name];
    return {
      description: describe(name),
      required: REQUIRED.includes(name) || undefined,
      default: value === undefined ? undefined : String(value),
    };
  };
  const action = {
    name: 'diffpool',
    description: "Reviews a pull request's diff with a language model, through a pool of your own API keys.",
    branding: { icon: 'git-pull-request', color: 'blue' },
    inputs: Object.fromEntries(INPUT_NAMES.map((name) => [name, input(name)])),
    outputs: Object.fromEntries(Object.entries(OUTPUTS).map(([name, description]) => [name, { description }])),
    runs: { using: 'node24', main },
  };
  return `# Written by "npm run generate" from src/config/schema.ts.\n${stringify(action, { lineWidth: 0, singleQuote: true })}`;
}

function configJsonSchema(): string {
  const textOrList = { type: ['string', 'array'], items: { type: 'string' } };
  const types: Record<keyof typeof configSchema.shape, object> = {
    'min-severity': { enum: SEVERITIES },
    'fail-on': { enum: ['none', ...SEVERITIES] },
    'max-comments': { type: 'integer', minimum: 0, maximum: 100 },
    exclude: textOrList,
    include: textOrList,
    instructions: textOrList,
    language: { type: 'string' },
    verify: { type: 'boolean' },
    'dismiss-by': { enum: DISMISSERS },
    replies: { type: 'boolean' },
    learn: { type: 'boolean' },
    'path-instructions': {
      type: 'array',
      items: {
        type: 'object',
        properties: { paths: textOrList, instructions: textOrList },
        required: ['paths', 'instructions'],
        additionalProperties: false,
      },
    },
  };
  const properties = Object.entries(configSchema.shape).map(([name, { description }]) => [
    name,
    { description, ...types[name as keyof typeof types], default: defaults[name] },
  ]);
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'diffpool config file',
    type: 'object',
    additionalProperties: false,
    properties: Object.fromEntries(properties),
  };
  return `${JSON.stringify(schema, undefined, 2)}\n`;
}

function inputsPage(): string {
  const shown = (name: InputName): string => {
    if (REQUIRED.includes(name)) return 'required';
    if (name === 'github-token') return "the job's token";
    return name in defaults ? `\`${defaults[name]}\`` : '';
  };
  const table = (names: InputName[]): string =>
    [
      '| Input | Default | Meaning |',
      '| --- | --- | --- |',
      ...names.map((name) => `| \`${name}\` | ${shown(name)} | ${describe(name)} |`),
    ].join('\n');
  const tables: Record<string, string> = {
    inputs: table(INPUT_NAMES.filter((name) => !(name in ruleFields))),
    rules: table(INPUT_NAMES.filter((name) => name in ruleFields)),
    outputs: [
      '| Output | Meaning |',
      '| --- | --- |',
      ...Object.entries(OUTPUTS).map(([name, text]) => `| \`${name}\` | ${text} |`),
    ].join('\n'),
  };
  return readFileSync('docs/inputs.md', 'utf8').replace(
    /(<!-- generated: (\w+) -->\n).*?(<!-- end -->)/gs,
    (_, start, name, end) => `${start}${tables[name]}\n${end}`,
  );
}

export function generatedFiles(): Record<string, string> {
  const workflow = reusableWorkflow(readFileSync('.github/workflows/review.yml', 'utf8'));
  return {
    'action.yml': actionYml('dist/action.js'),
    [`${NESTED_ACTION}/action.yml`]: actionYml('../../../dist/action.js'),
    '.github/workflows/review.yml': workflow,
    '.github/workflows/review-private.yml': privateWorkflow(workflow),
    'config.schema.json': configJsonSchema(),
    'docs/inputs.md': inputsPage(),
  };
}
