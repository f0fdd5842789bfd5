// The parts of the reusable workflows that follow from the settings schema.
import { parseDocument, type YAMLMap, type YAMLSeq } from 'yaml';
import { INPUT_NAMES, type InputName, ruleFields } from '../src/config/schema.js';
import { defaults, describe, OUTPUTS, REQUIRED } from './interface.js';

/** A second manifest of the action. `uses: $/` needs a path, and may not accept the repository's root. */
export const NESTED_ACTION = '.github/actions/review';

const SECRETS: InputName[] = ['api-keys', 'fallbacks', 'headers', 'pool-url', 'github-token'];
const INPUTS = INPUT_NAMES.filter((name) => !SECRETS.includes(name));
// A path on the runner is of no use to another job.
const JOB_OUTPUTS = Object.entries(OUTPUTS).filter(([name]) => name !== 'report-path');

const expression = (source: string): string => `\${{ ${source} }}`;
const quoted = JSON.stringify;

function inputLine(name: InputName): string {
  // A rule must be able to stay unset, or it would hide the config file's value. Only a string can.
  const value = name in ruleFields ? undefined : defaults[name];
  const isBoolean = typeof value === 'boolean';
  const fields = [`type: ${isBoolean ? 'boolean' : 'string'}`];
  if (REQUIRED.includes(name)) fields.push('required: true');
  if (value !== undefined) fields.push(`default: ${isBoolean ? value : quoted(String(value))}`);
  return `${name}: { ${fields.join(', ')}, description: ${quoted(describe(name))} }`;
}

function sourceOf(name: InputName): string {
  if (name === 'github-token') return 'secrets.github-token || github.token';
  return `${SECRETS.includes(name) ? 'secrets' : 'inputs'}.${name}`;
}

/** Fills in the marked parts of review.yml. */
export function reusableWorkflow(current: string): string {
  const parts: Record<string, string[]> = {
    inputs: INPUTS.map(inputLine),
    secrets: SECRETS.map((name) => `${name}: { required: false, description: ${quoted(describe(name))} }`),
    outputs: JOB_OUTPUTS.map(
      ([name, text]) =>
        `${name}: { value: "${expression(`jobs.review.outputs.${name}`)}", description: ${quoted(text)} }`,
    ),
    jobOutputs: JOB_OUTPUTS.map(([name]) => `${name}: ${expression(`steps.review.outputs.${name}`)}`),
    with: INPUT_NAMES.map((name) => `${name}: ${expression(sourceOf(name))}`),
  };
  return current.replace(/^( +)# generated: (\w+)\n.*?^ +# end$/gms, (_, indent, name) =>
    [`# generated: ${name}`, ...(parts[name] ?? []), '# end'].map((line) => indent + line).join('\n'),
  );
}

/** The same workflow, but GitHub downloads the action, which needs no token for a private repository. */
export function privateWorkflow(reusable: string): string {
  const document = parseDocument(reusable.replace(/^(#.*| +# (generated: \w+|end))\n/gm, ''));
  for (const name of ['source-repository', 'source-ref']) document.deleteIn(['on', 'workflow_call', 'inputs', name]);
  document.deleteIn(['on', 'workflow_call', 'secrets', 'source-token']);
  const steps = document.getIn(['jobs', 'review', 'steps']) as YAMLSeq<YAMLMap>;
  steps.commentBefore = undefined;
  steps.items = steps.items.filter((step) => step.get('id') === 'review');
  for (const step of steps.items) {
    step.spaceBefore = false;
    step.set('uses', `$/${NESTED_ACTION}`);
  }
  const header =
    '# Written by "npm run generate" from review.yml. docs/organisations.md says which of the two to call.';
  return `${header}\n${document.toString({ lineWidth: 0 })}`;
}
