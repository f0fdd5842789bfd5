// Keeps the manifests, the workflows and the manual in step with the code.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { generatedFiles } from '../scripts/generated.js';
import { parseConfig } from '../src/config/config-file.js';
import { INPUT_NAMES } from '../src/config/schema.js';
import { VERSION } from '../src/util/version.js';
import { closeAfterTest } from './support/pull-request.js';
import { Repo } from './support/repo.js';

const read = (path) => readFileSync(path, 'utf8');
const PAGES = [
  'README.md',
  'CHANGELOG.md',
  'CONTRIBUTING.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const EXAMPLES = PAGES.flatMap((page) => [...read(page).matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text]) => text));
const CONFIGS = [read('.github/diffpool.yml'), ...EXAMPLES.filter((text) => text.includes('config.schema.json'))];
const WORKFLOWS = [
  ...readdirSync('.github/workflows').map((name) => read(`.github/workflows/${name}`)),
  ...EXAMPLES.filter((text) => /^jobs:/m.test(text)),
];
const installed = (program) => spawnSync(program, ['--version']).status === 0;

test.each(Object.entries(generatedFiles()))('%s is as "npm run generate" writes it', (path, text) =>
  expect(read(path)).toBe(text),
);

test('the version is the same everywhere', () => {
  expect(JSON.parse(read('package.json')).version).toBe(VERSION);
  expect(/^## (\S+)/m.exec(read('CHANGELOG.md'))[1]).toBe(VERSION);
});

test('every link between pages points to a file that exists', () => {
  const links = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https:)([^)#]+)/g)].map(([, target]) => join(dirname(page), target)),
  );
  expect(links.filter((path) => !existsSync(path))).toEqual([]);
});

test('every config example is valid for the parser and for the JSON Schema', () => {
  const validate = new Ajv({ allowUnionTypes: true }).compile(JSON.parse(read('config.schema.json')));
  for (const text of CONFIGS) {
    expect(parseConfig(text)).toHaveProperty('config');
    expect(validate(parse(text)), text).toBe(true);
  }
  expect(validate({ exlude: [] })).toBe(false);
});

test('every workflow passes only inputs and secrets that exist', () => {
  const reusable = parse(read('.github/workflows/review.yml')).on.workflow_call;
  for (const job of WORKFLOWS.flatMap((text) => Object.values(parse(text).jobs))) {
    const steps = job.steps?.filter(({ uses }) => /diffpool(@|$)/.test(uses)) ?? [];
    expect(INPUT_NAMES).toEqual(expect.arrayContaining(steps.flatMap((step) => Object.keys(step.with))));
    expect(Object.keys(reusable.inputs)).toEqual(expect.arrayContaining(Object.keys(job.with ?? {})));
    expect(Object.keys(reusable.secrets)).toEqual(expect.arrayContaining(Object.keys(job.secrets ?? {})));
  }
});

test.for([
  ['actionlint', []],
  ['zizmor', ['--offline', '--strict-collection', '.']],
])('every workflow and example passes %s', ([program, args], { skip }) => {
  if (!installed(program)) skip(`${program} is not on PATH`);
  const { folder } = closeAfterTest(new Repo());
  mkdirSync(join(folder, '.github/workflows'), { recursive: true });
  writeFileSync(join(folder, '.github/zizmor.yml'), read('.github/zizmor.yml'));
  // The examples use COMMIT as a placeholder for a commit id.
  for (const [index, text] of WORKFLOWS.entries()) {
    const name = text.includes('workflow_call:') ? 'review' : index;
    writeFileSync(join(folder, `.github/workflows/${name}.yml`), text.replaceAll('@COMMIT', `@${'a1'.repeat(20)}`));
  }
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
});
