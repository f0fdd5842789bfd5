// Runs the action against the stand-ins: from the source in this process, or from the bundle as the runner would.
import { type ChildProcess, spawn } from 'node:child_process';
import { setMaxListeners } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readInputs } from '../../src/config/inputs.js';
import { reviewPullRequest } from '../../src/github/review-pull-request.js';
import type { Report } from '../../src/report/report.js';
import { explain } from '../../src/util/errors.js';
import { logLine } from '../../src/util/log.js';
import { Redactor } from '../../src/util/redactor.js';
import { CANCELLED } from '../../src/util/runtime.js';
import { fastForwardClock } from './clocks.js';
import { type GitHub, TOKEN } from './github.js';
import type { Provider } from './provider.js';

export interface RunOptions {
  event?: string;
  payload?: object;
  workspace?: string;
  /** Cancels the job, as the runner's SIGINT does. */
  signal?: AbortSignal;
}

let runs = 0;

function environment(github: GitHub, { event = 'pull_request', payload, workspace }: RunOptions) {
  const temp = github.repo.scratch();
  const env = {
    GITHUB_EVENT_NAME: event,
    GITHUB_EVENT_PATH: join(temp, 'event.json'),
    GITHUB_REPOSITORY: 'acme/shop',
    GITHUB_RUN_ID: String(++runs),
    GITHUB_SERVER_URL: github.web,
    GITHUB_API_URL: github.api,
    GITHUB_GRAPHQL_URL: `${github.api}/graphql`,
    GITHUB_WORKSPACE: workspace ?? github.repo.folder,
    RUNNER_TEMP: temp,
  };
  return { env, payload: payload ?? (event.startsWith('pull_request') ? { pull_request: github.pull() } : {}) };
}

const withDefaults = (provider: Provider, inputs: object) => {
  const all = {
    'api-keys': provider.keys.join(),
    'base-url': provider.url,
    model: 'test-model',
    'github-token': TOKEN,
    ...inputs,
  };
  return Object.fromEntries(Object.entries(all).map(([name, value]) => [name, String(value)]));
};

/** Waits are skipped, so that retries and cooldowns take no time. */
export async function runAction(github: GitHub, provider: Provider, given: object = {}, options: RunOptions = {}) {
  const redactor = new Redactor();
  const requestsBefore = provider.requests.length;
  const run = { log: '', status: '', cost: 0, failure: '', annotated: false, report: undefined as unknown as Report };
  const log = (message: string) => {
    run.log += `${logLine(redactor, message)}\n`;
  };
  const runner = {
    redactor,
    info: log,
    notice: log,
    warn: (message: string) => log(`warning: ${message}`),
    progress: () => () => {},
    fail: (failure: string) => Object.assign(run, { failure }),
    skip: (reason: string) => Object.assign(run, { status: 'skipped', log: `${run.log}${reason}\n` }),
    setCost: (cost: number) => Object.assign(run, { cost }),
    setOutputs: (status: string, { cost = 0, counts = {} } = {}) => Object.assign(run, { status, cost, counts }),
    annotate: () => Object.assign(run, { annotated: true }),
    writeSummary: async (report: Report) => Object.assign(run, { report }),
  };
  try {
    const { env, payload } = environment(github, options);
    const inputs = readInputs(withDefaults(provider, given), redactor);
    const workflow = {
      eventName: env.GITHUB_EVENT_NAME,
      payload,
      actor: 'author',
      repo: { owner: 'acme', repo: 'shop' },
      runId: Number(env.GITHUB_RUN_ID),
      serverUrl: env.GITHUB_SERVER_URL,
      apiUrl: env.GITHUB_API_URL,
      graphqlUrl: env.GITHUB_GRAPHQL_URL,
    };
    const folders = { workspace: env.GITHUB_WORKSPACE, temp: env.RUNNER_TEMP };
    const clock = fastForwardClock(runs);
    const stop = new AbortController();
    const { signal } = stop;
    options.signal?.addEventListener('abort', () => stop.abort(CANCELLED));
    setMaxListeners(0, signal);
    const runtime = { clock, log: runner, redactor, signal, deadline: clock.now() + inputs['time-budget'] * 1000 };
    const scratch = github.repo.scratch();
    const context = { runner, workflow, folders, inputs, runtime, scratch, cancelled: signal };
    await reviewPullRequest(context as never);
  } catch (error) {
    run.failure = explain(error);
  }
  const requests = provider.requests.slice(requestsBefore);
  return { ...run, requests, sent: requests.map(({ text }) => text).join('\n') };
}

export function actionEnvironment(github: GitHub, provider: Provider, inputs: object, options: RunOptions) {
  const { env, payload } = environment(github, options);
  const files = {
    GITHUB_OUTPUT: join(env.RUNNER_TEMP, 'output'),
    GITHUB_STEP_SUMMARY: join(env.RUNNER_TEMP, 'summary'),
  };
  for (const file of Object.values(files)) writeFileSync(file, '');
  writeFileSync(env.GITHUB_EVENT_PATH, JSON.stringify(payload));
  const claims = Buffer.from(JSON.stringify({ scp: 'Actions.Results:run:job' })).toString('base64url');
  const given = Object.entries(withDefaults(provider, inputs)).map(([name, value]) => [
    `INPUT_${name.toUpperCase()}`,
    value,
  ]);
  return {
    ...env,
    ...files,
    ACTIONS_RESULTS_URL: github.api,
    ACTIONS_RUNTIME_TOKEN: `e30.${claims}.x`,
    ...Object.fromEntries(given),
  };
}

export interface ProcessOptions {
  cwd?: string;
  env?: object;
  onStart?(child: ChildProcess): void;
}

export async function runNode(args: string[], { cwd, env, onStart }: ProcessOptions = {}) {
  const start = performance.now();
  const child = spawn(process.execPath, args, {
    cwd,
    env: { PATH: process.env.PATH, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  onStart?.(child);
  const code = await new Promise((ended) => child.on('close', ended));
  return { ...output, code, start, seconds: (performance.now() - start) / 1000 };
}

export async function runBundle(
  github: GitHub,
  provider: Provider,
  inputs: object = {},
  options: RunOptions & ProcessOptions & { main?: string } = {},
) {
  const env = actionEnvironment(github, provider, inputs, options);
  const run = await runNode([options.main ?? resolve('dist/action.js')], {
    ...options,
    env: { ...env, ...options.env },
  });
  const pairs = readFileSync(env.GITHUB_OUTPUT, 'utf8').matchAll(/^([\w-]+)<<.*\n(.*)$/gm);
  const outputs = Object.fromEntries([...pairs].map(([, name, value]) => [name, value]));
  const report: Report = outputs['report-path'] && JSON.parse(readFileSync(outputs['report-path'], 'utf8'));
  return { ...run, outputs, report, summary: readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8') };
}
