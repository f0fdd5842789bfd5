import { describe, expect, test } from 'vitest';
import { functionSource } from '../support/code.js';
import { setUpPullRequest } from '../support/pull-request.js';

describe('house rules', () => {
  test('come from the base branch, for the folders and paths that they govern, within a limit', async () => {
    const config =
      '\ufefflanguage: Deutsch\r\npath-instructions:\r\n  - {paths: "*.ts", instructions: Typed rule}\r\n  - {paths: "*.sql", instructions: Other rule}\r\n';
    const base = {
      'AGENTS.md': 'Long rule. '.repeat(9000),
      'REVIEW.md': 'Root rule',
      'pay/CLAUDE.md': 'Pay rule',
      'web/AGENTS.md': 'Web rule',
      '.github/diffpool.yml': config,
    };
    const { requests } = await (
      await setUpPullRequest(base, { 'pay/a.ts': functionSource('a'), 'pay/REVIEW.md': 'Own rule' })
    ).run({
      instructions: 'Input rule',
      exclude: 'pay/REVIEW.md',
    });
    const prompt = requests[0].body.messages.map(({ content }) => content).join('\n');
    expect(new Set(prompt.match(/[A-Z]\w+(?= rule\b)|Deutsch/g))).toEqual(
      new Set(['Deutsch', 'Input', 'Root', 'Long', 'Typed', 'Pay']),
    );
    expect(prompt.length).toBeLessThan(18_000);
  });

  test("a pull request's own config file is validated and not applied", async () => {
    const { github, run, push } = await setUpPullRequest(
      {},
      { '.github/diffpool.yml': 'exclude: a.ts\nverfy: no\n', 'a.ts': functionSource('a') },
    );
    expect((await run()).sent).toContain('factors.a_0');
    expect(github.threads).toMatchObject([{ line: 2, body: expect.stringContaining('Did you mean "verify"') }]);
    push({ '.github/diffpool.yml': 'exclude: a.ts\nverify: no\n' });
    expect((await run()).report.counts.high).toBe(0);
  });

  test('a broken one on the base branch stops the run before any request', async () => {
    const { failure, requests } = await (
      await setUpPullRequest({ '.github/diffpool.yml': 'exlude: a' }, { 'a.ts': 'a\n' })
    ).run();
    expect(failure).toMatch(/^config-file .* line 1.*"exclude"/);
    expect(requests).toEqual([]);
  });
});
