// The committed bundle, as users get it.
import { execFile, execFileSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { runBundle, runNode } from './support/action.js';
import { change, defectLine, functionSource } from './support/code.js';
import { httpError, KEYS, startProvider } from './support/provider.js';
import { closeAfterTest, setUpPullRequest } from './support/pull-request.js';
import { git, Repo } from './support/repo.js';
import { serve } from './support/server.js';

const CLI = resolve('dist/cli.js');
const settings = (provider) => ({
  DIFFPOOL_API_KEYS: provider.keys.join(),
  DIFFPOOL_BASE_URL: provider.url,
  DIFFPOOL_MODEL: 'm',
});

// Only a grammar can tell that this fix is broken: its brackets pair up.
const PYTHON = { 'a.py': 'def pay(order):\n    charge(order)\n' };
const BROKEN_FIX = {
  override: ({ isCheck }) =>
    !isCheck && {
      reply: {
        findings: [
          {
            path: 'a.py',
            quote: 'charge(order)',
            severity: 'high',
            title: 'T',
            body: 'B',
            suggestion: 'charge(order) def',
          },
        ],
      },
    },
};

/** A repository that holds what a clone would, without node_modules. */
function publishedRepo() {
  const repo = closeAfterTest(new Repo());
  for (const path of ['dist', 'action.yml', 'package.json', 'config.schema.json', 'README.md'])
    cpSync(path, join(repo.folder, path), { recursive: true });
  repo.commit('main', {});
  return repo;
}

describe('a clean install', () => {
  test.each(['tarball', 'git URL'])('from a %s reviews, grammars included', async (source) => {
    const origin = publishedRepo();
    const home = origin.scratch();
    const npm = (cwd, ...args) =>
      execFileSync('npm', [...args, '--offline', '--no-audit', '--no-fund', '--silent'], {
        cwd,
        encoding: 'utf8',
      }).trim();
    const spec = source === 'tarball' ? join(origin.folder, npm(origin.folder, 'pack')) : `git+file://${origin.folder}`;
    npm(home, 'install', '--prefix', home, spec);
    const { repo, provider } = await setUpPullRequest({}, PYTHON, BROKEN_FIX);
    const { stdout } = await runNode([join(home, 'node_modules/.bin/diffpool'), 'review', '--format', 'json'], {
      cwd: repo.folder,
      env: settings(provider),
    });
    expect(JSON.parse(stdout)).toMatchObject({ status: 'complete', findings: [{ suggestion: { oneClick: false } }] });
  });

  test('of the action works from a fresh clone', async () => {
    const origin = publishedRepo();
    const clone = origin.scratch();
    git(clone, 'clone', '--quiet', origin.folder, '.');
    const { github, provider } = await setUpPullRequest({}, PYTHON, BROKEN_FIX);
    const main = join(clone, /main: (.*)/.exec(readFileSync('action.yml', 'utf8'))[1]);
    const { code, outputs, stdout, summary, report } = await runBundle(
      github,
      provider,
      {},
      { main, workspace: github.repo.checkout('none') },
    );
    expect(code).toBe(0);
    expect(outputs.status).toBe('complete');
    expect(outputs.high).toBe('1');
    expect(github.artifacts).toEqual(['diffpool']);
    expect(report.findings[0].suggestion.oneClick).toBe(false);
    expect(KEYS.filter((key) => !stdout.includes(`::add-mask::${key}\n`))).toEqual([]);
    expect(summary).toMatch(/\| Key \| Requests \| 429s \| Cooling \| State \| Reason \|/);
  });
});

describe('the action', () => {
  const head = { 'a.ts': functionSource('a', 4, [defectLine('a')]) };

  test('annotates with a read-only token, and uploads under another name when its own is taken', async () => {
    const { github, provider } = await setUpPullRequest({}, head);
    Object.assign(github, { readOnly: true, artifacts: ['diffpool'] });
    const { stdout, code } = await runBundle(github, provider);
    expect(code).toBe(0);
    expect(github.artifacts).toEqual(['diffpool', expect.stringMatching(/^diffpool-\w+$/)]);
    expect(stdout).toMatch(/^::error title=Unchecked a,file=a.ts,line=5/m);
  });

  test('says where the report is on Enterprise Server', async () => {
    const { github, provider } = await setUpPullRequest({}, head);
    const { stdout, code, report } = await runBundle(github, provider, {}, { env: { GITHUB_SERVER_URL: github.api } });
    expect(code).toBe(0);
    expect(report.findings).toHaveLength(1);
    expect(stdout).toMatch(/^::warning::The artifact could not be uploaded .* report-path/m);
  });

  test('publishes when it is cancelled', async () => {
    let child = { kill: (_signal) => false };
    const { github, provider } = await setUpPullRequest({}, head, {
      override: () => child.kill('SIGINT') && { hang: true },
    });
    const onStart = (started) => {
      child = started;
    };
    const { code, outputs } = await runBundle(github, provider, {}, { onStart });
    expect(code).toBe(1);
    expect(outputs.status).toBe('unavailable');
    expect(github.summary()).toContain('cancelled');
  });

  test('names an invalid input in its error, with no stack trace', async () => {
    const { github, provider } = await setUpPullRequest({}, head);
    const { code, stdout, stderr } = await runBundle(github, provider, { hedge: 'maybe' });
    expect(code).toBe(1);
    expect(stdout.match(/^::error.*/gm)).toEqual(['::error::hedge must be true or false.']);
    expect(stderr).toBe('');
  });
});

describe('the CLI', () => {
  test('plans without a model, from any folder of the repository', async () => {
    const { base, head } = change(30, 3000);
    const repo = closeAfterTest(new Repo(base, { ...head, 'yarn.lock': 'x\n' }));
    const { files, chunks } = JSON.parse(
      (await runNode([CLI, 'plan', '--format=json'], { cwd: join(repo.folder, 'src/part1') })).stdout,
    );
    expect(new Set(chunks.flatMap((chunk) => chunk.files))).toEqual(new Set(Object.keys(head)));
    expect(files.at(-1)).toEqual({ path: 'yarn.lock', status: 'skipped', reason: 'lockfile' });
  });

  test('prints findings with their code, and fails by --fail-on', async () => {
    const { repo, provider } = await setUpPullRequest({}, { 'a.ts': functionSource('a', 4, [defectLine('a')]) });
    const { code, stdout } = await runNode([CLI, 'review', '--fail-on', 'high'], {
      cwd: repo.folder,
      env: settings(provider),
    });
    expect(code).toBe(1);
    expect(stdout).toMatch(/HIGH +Unchecked a\n.*a.ts:5\n +5 │ +sum = unchecked/);
  });

  test('stops a commit from a pre-commit hook, which sees what "git commit --all" stages', async () => {
    const { repo, provider } = await setUpPullRequest({}, { 'a.ts': functionSource('a') });
    const hooks = repo.scratch();
    const [{ entry, args }] = parse(readFileSync('.pre-commit-hooks.yaml', 'utf8'));
    writeFileSync(join(hooks, 'pre-commit'), `#!/bin/sh\n${resolve(entry)} ${args.join(' ')}\n`, { mode: 0o755 });
    writeFileSync(join(repo.folder, 'a.ts'), functionSource('a', 4, [defectLine('a')]));
    const config = [`core.hooksPath=${hooks}`, 'user.name=test', 'user.email=test@example.com'];
    const commit = [...config.flatMap((setting) => ['-c', setting]), 'commit', '--all', '--message=Change'];
    const env = { PATH: process.env.PATH, ...settings(provider) };
    await expect(promisify(execFile)('git', commit, { cwd: repo.folder, env })).rejects.toThrow(/HIGH +Unchecked a/);
    expect(repo.git('status', '--porcelain')).toBe(' M a.ts');
  });

  test('plans with a config file on disk, shows the layers, and says that uncommitted work is left out', async () => {
    const repo = closeAfterTest(new Repo({ '.github/diffpool.yml': 'exclude: b.ts' }, { 'a.ts': 'a', 'b.ts': 'b' }));
    writeFileSync(join(repo.folder, 'trial.yml'), 'exclude: a.ts');
    const args = [CLI, 'plan', '--config', 'trial.yml', '--defaults', 'fail-on: high'];
    const { stdout, stderr } = await runNode(args, { cwd: repo.folder });
    expect(stdout).toMatch(/fail-on +defaults +high[\s\S]*exclude +config file +a.ts/);
    expect(stdout).toMatch(/skipped +a.ts .*\nplanned +b.ts/);
    expect(stderr).toContain('Uncommitted work is left out');
  });

  test('adds up reports, and names the files that it cannot read', async () => {
    const folder = closeAfterTest(new Repo()).scratch();
    cpSync('test/fixtures/report-v1.json', join(folder, 'good/report.json'));
    writeFileSync(join(folder, 'report.json'), '{');
    const { code, stdout, stderr } = await runNode([CLI, 'stats', folder]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^1 run from/);
    expect(stderr).toContain('report.json is left out: it is not valid JSON');
  });

  test('goes through the proxy that the environment names', async () => {
    const { repo, provider } = await setUpPullRequest({}, { 'a.ts': functionSource('a') });
    const proxy = closeAfterTest(
      await serve((incoming, response, body) => {
        const forwarded = request(provider.origin + new URL(incoming.url).pathname, {
          method: 'POST',
          headers: incoming.headers,
        });
        forwarded.on('response', (answer) => answer.pipe(response)).end(body);
      }),
    );
    const env = {
      ...settings(provider),
      DIFFPOOL_BASE_URL: 'http://behind-the-proxy.localhost:9/v1',
      http_proxy: proxy.url,
    };
    expect((await runNode([CLI, 'review'], { cwd: repo.folder, env })).stdout).toContain('Review complete');
  });

  test('has a demo that says its model is scripted', async () => {
    const { code, stdout, stderr } = await runNode([CLI, 'demo']);
    expect(code).toBe(0);
    expect(stdout).toContain('Open: 1 high, 1 medium');
    expect(stderr).toMatch(/scripted[\s\S]*DIFFPOOL_API_KEYS/);
  });

  test('has a demo with a follow-up and a cost', async () => {
    const { lookups, usage } = JSON.parse((await runNode([CLI, 'demo', '--format', 'json'])).stdout);
    expect(lookups).toEqual([{ by: 'review', item: 'findCoupon' }]);
    expect(usage.cost).toBeCloseTo((2 * usage.inputTokens + 12 * usage.outputTokens) / 1e6, 6);
  });

  test('doctor explains each key and model, and names keys that share an account', async () => {
    const account = { organization: 'org-1' };
    const override = ({ body }) => body.model === 'old' && httpError(404, 'model_not_found');
    const provider = closeAfterTest(
      await startProvider({ accounts: { [KEYS[0]]: account, [KEYS[1]]: account }, override }),
    );
    const env = { ...settings(provider), DIFFPOOL_API_KEYS: `${KEYS},sk-revoked-key-0003` };
    const { code, stdout, stderr } = await runNode([CLI, 'doctor', '--model', 'new,old'], { env });
    expect(code).toBe(1);
    expect(stdout.match(/ (ok|FAILED) /g).join('')).toBe(' ok  ok  FAILED  FAILED  FAILED  FAILED ');
    expect(stdout).toMatch(/revoked[\s\S]*retired/);
    expect(stdout).not.toContain('sk-revoked');
    expect(stderr).toContain('belong to one account');
  });

  test('bench says what it will spend, waits for a yes, and recommends the real limit', async () => {
    const provider = closeAfterTest(
      await startProvider({
        accounts: { [KEYS[0]]: { concurrency: 2 } },
        latency: { firstByteMs: 300, perLineMs: 0, sigma: 0 },
      }),
    );
    const withoutYes = await runNode([CLI, 'bench'], { env: settings(provider) });
    expect(withoutYes.code).toBe(1);
    expect(withoutYes.stderr).toMatch(/up to 30 requests[\s\S]*--yes/);
    expect(provider.requests).toEqual([]);
    expect((await runNode([CLI, 'bench', '--yes'], { env: settings(provider) })).stdout).toContain(
      'max-in-flight 2 with 1 key',
    );
  });
});
