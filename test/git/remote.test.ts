import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { defectLine, functionSource } from '../support/code.js';
import { setUpPullRequest } from '../support/pull-request.js';

describe('a pull request that is behind its base', () => {
  test.each([
    ['full', false],
    ['shallow', false],
    ['partial', false],
    ['none', false],
    ['shallow', true],
  ])('is reviewed from a %s checkout (compare down: %s), which is left as it was', async (kind, compareDown) => {
    const { repo, github, run, threadsOn } = await setUpPullRequest(
      { 'a.ts': functionSource('kept') },
      { 'a.ts': functionSource('kept') + functionSource('fresh', 4, [defectLine('fresh')]) },
    );
    for (const step of [1, 2, 3]) repo.commit('main', { 'other.ts': functionSource(`landed${step}`) });
    github.fault = ({ path }) => compareDown && path.includes('/compare/') && { answer: [500, {}] };
    const workspace = repo.checkout(kind);
    const before = readdirSync(workspace, { recursive: true });
    const { report, sent } = await run({}, { workspace });
    expect(report).toMatchObject({ status: 'complete', base: repo.id('main~3') });
    expect(threadsOn('fresh')).toHaveLength(1);
    expect(sent).not.toContain('landed');
    expect(readdirSync(workspace, { recursive: true })).toEqual(before);
  });
});
