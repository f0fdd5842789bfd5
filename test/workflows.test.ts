// The project's workflows, and the recipes in the manual.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { NESTED_ACTION } from '../scripts/reusable-workflow.js';
import { INPUT_NAMES, ruleFields } from '../src/config/schema.js';
import { PAGES, read, recipesIn } from './support/manual.js';
import { closeAfterTest } from './support/pull-request.js';
import { Repo } from './support/repo.js';
import { jobFor } from './support/workflow.js';

const WORKFLOWS = Object.fromEntries([
  ...readdirSync('.github/workflows').map((name) => [name, read(`.github/workflows/${name}`)]),
  ...PAGES.flatMap(recipesIn).map((text, index) => [`recipe-${index}.yml`, text]),
]);

const RECIPE_PAGES = ['README.md', 'docs/triggers.md', 'docs/organisations.md'];
const REVIEW_RECIPES = [
  { source: 'self-review.yml', workflow: parse(WORKFLOWS['self-review.yml']) },
  ...RECIPE_PAGES.flatMap((source) => recipesIn(source).map((text) => ({ source, workflow: parse(text) }))),
].filter(({ workflow }) => workflow.jobs.review);

const PULL = { number: 7, draft: false, head: { repo: { full_name: 'acme/shop' } }, labels: [] };
const inThread = (comment) => ({
  name: 'pull_request_review_comment',
  payload: { action: 'created', pull_request: PULL, comment },
});
const inConversation = (body) => ({
  name: 'issue_comment',
  payload: { action: 'created', issue: { number: 7, pull_request: {} }, comment: { body } },
});
const REQUESTS = {
  reply: inThread({ body: 'The caller checks this.', in_reply_to_id: 3 }),
  'command in a thread': inThread({ body: '/diffpool review' }),
  'command in the conversation': inConversation('/Diffpool full'),
};

function pullEvent(workflow, action, pull = {}) {
  const name = 'pull_request_target' in workflow.on ? 'pull_request_target' : 'pull_request';
  return { name, payload: { action, number: 7, pull_request: { ...PULL, ...pull } } };
}

describe.each(REVIEW_RECIPES)('recipe %# in $source', ({ workflow }) => {
  const push = jobFor(workflow, pullEvent(workflow, 'synchronize'));

  test("a push cancels the review of the push before it, and no other pull request's", () => {
    const next = { ...pullEvent(workflow, 'synchronize'), runId: 5001 };
    expect(jobFor(workflow, next)).toMatchObject({ runs: true, cancels: true, group: push.group });
    expect(jobFor(workflow, { ...next, payload: { ...next.payload, number: 8 } }).group).not.toBe(push.group);
  });

  test.each(['opened', 'reopened', 'edited'])('%s runs the same check, after the review under way', (action) => {
    expect(jobFor(workflow, pullEvent(workflow, action))).toEqual({ ...push, cancels: false });
  });

  test('a draft that is skipped is reviewed once it is ready', () => {
    const draft = jobFor(workflow, pullEvent(workflow, 'opened', { draft: true }));
    expect(draft.runs || jobFor(workflow, pullEvent(workflow, 'ready_for_review')).runs).toBe(true);
  });

  test.each(Object.entries(REQUESTS))("a %s has its own group, and cannot replace the review's check", (_, event) => {
    const job = jobFor(workflow, event);
    expect(job).toMatchObject({ runs: true, cancels: false });
    expect(job.name).not.toBe(push.name);
    expect(job.group).not.toBe(push.group);
    expect(job.group).not.toBe(jobFor(workflow, { ...event, runId: 5001 }).group);
  });

  test("an ordinary comment starts no job, and cannot replace the review's check", () => {
    expect(jobFor(workflow, inConversation('Looks good')).runs).toBe(false);
    expect(jobFor(workflow, inThread({ body: 'Looks good' })).name).not.toBe(push.name);
  });

  test('a merge queue gets the same check, and can set the status', () => {
    const event = { name: 'merge_group', payload: { action: 'checks_requested', merge_group: { head_sha: 'a' } } };
    expect(jobFor(workflow, event)).toMatchObject({ runs: true, name: push.name, cancels: false });
    expect(workflow.jobs.review.permissions.statuses).toBe('write');
  });

  if (workflow.on.workflow_dispatch) {
    test('a manual run has its own group and name', () => {
      const job = jobFor(workflow, { name: 'workflow_dispatch', payload: { inputs: { 'pr-number': '7' } } });
      expect(job).toMatchObject({ runs: true, cancels: false, name: expect.stringContaining('request') });
      expect(job.group).not.toBe(push.group);
    });
  }

  if (workflow.on.pull_request_target) {
    test('a fork is reviewed only with the label', () => {
      const head = { repo: { full_name: 'outsider/shop' } };
      expect(jobFor(workflow, pullEvent(workflow, 'opened', { head })).runs).toBe(false);
      const labeled = pullEvent(workflow, 'labeled', { head, labels: [{ name: 'review' }] });
      expect(jobFor(workflow, labeled)).toMatchObject({ runs: true, cancels: false });
    });
  }
});

test('DIFFPOOL_PAUSED stops the reusable workflow', () => {
  const workflow = parse(WORKFLOWS['self-review.yml']);
  expect(jobFor(workflow, pullEvent(workflow, 'opened'), { DIFFPOOL_PAUSED: 'true' }).runs).toBe(false);
});

test.each(['review.yml', 'review-private.yml'])('%s passes on every input, and leaves the rules unset', (name) => {
  const { on, jobs } = parse(WORKFLOWS[name]);
  expect(Object.keys(jobs.review.steps.at(-1).with)).toEqual(INPUT_NAMES);
  for (const rule of Object.keys(ruleFields))
    expect(on.workflow_call.inputs[rule]).toEqual({ type: 'string', description: expect.any(String) });
});

test('the private workflow has no checkout, and its action leads to the bundle', () => {
  expect(parse(WORKFLOWS['review-private.yml']).jobs.review.steps).toMatchObject([{ uses: `$/${NESTED_ACTION}` }]);
  expect(existsSync(join(NESTED_ACTION, parse(read(`${NESTED_ACTION}/action.yml`)).runs.main))).toBe(true);
});

test('every workflow passes only inputs and secrets that exist', () => {
  const reusable = parse(WORKFLOWS['review.yml']).on.workflow_call;
  for (const job of Object.values(WORKFLOWS).flatMap((text) => Object.values(parse(text).jobs))) {
    const steps = job.steps?.filter(({ uses }) => /diffpool(@|$)/.test(uses)) ?? [];
    expect(INPUT_NAMES).toEqual(expect.arrayContaining(steps.flatMap((step) => Object.keys(step.with))));
    expect(Object.keys(reusable.inputs)).toEqual(expect.arrayContaining(Object.keys(job.with ?? {})));
    expect(Object.keys(reusable.secrets)).toEqual(expect.arrayContaining(Object.keys(job.secrets ?? {})));
  }
});

test.for([
  ['actionlint', []],
  ['zizmor', ['--offline', '--strict-collection', '.']],
])('every workflow and recipe passes %s', ([program, args], { skip }) => {
  if (spawnSync(program, ['--version']).status !== 0) skip(`${program} is not on PATH`);
  const { folder } = closeAfterTest(new Repo());
  mkdirSync(join(folder, '.github/workflows'), { recursive: true });
  for (const path of ['.github/zizmor.yml', NESTED_ACTION, 'dist/action.js'])
    cpSync(path, join(folder, path), { recursive: true });
  for (const [name, text] of Object.entries(WORKFLOWS)) {
    const lintable = text
      // As a local path, a call of the reusable workflow has its inputs checked too.
      .replace(/your-org\/diffpool(\/\.github\/\S+)@COMMIT/, '.$1')
      .replaceAll('@COMMIT', `@${'a1'.repeat(20)}`)
      // Neither linter knows this syntax yet.
      .replace('uses: $/', 'uses: ./');
    writeFileSync(join(folder, '.github/workflows', name), lintable);
  }
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
});

test.each(['docs/clouds.md', 'docs/cost.md', 'docs/providers.md'])(
  'the recipes of %s run again when the base branch changes',
  (page) => {
    const types = recipesIn(page).map((text) => parse(text).on.pull_request.types);
    expect(new Set(types.map((list) => list.includes('edited')))).toEqual(new Set([true]));
  },
);
