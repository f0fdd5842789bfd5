// The life of a finding, through whole runs.
import { describe, expect, test } from 'vitest';
import { defectLine, functionSource } from '../support/code.js';
import { simulatePullRequest } from '../support/history.js';
import { findingsIn, httpError } from '../support/provider.js';
import { setUpPullRequest } from '../support/pull-request.js';
import { DEFECTIVE, FIXED, ORIGINAL, reports, reviewedPullRequest } from '../support/reviewed-pull-request.js';

const rewordFindings = ({ isCheck, text }) =>
  !isCheck && {
    reply: { findings: findingsIn(text).map((found) => ({ ...found, title: 'Other words' })) },
  };

describe('a finding', () => {
  test.each([
    ['reworded and moved', { 'a.ts': functionSource('above') + DEFECTIVE }],
    ['in a renamed file', { 'a.ts': null, 'c.ts': DEFECTIVE }],
    ['in code that moved to another file', { 'a.ts': ORIGINAL, 'c.ts': functionSource('pay', 8, [defectLine('pay')]) }],
    [
      'on a line that was edited and is still wrong',
      { 'a.ts': DEFECTIVE.replace(defectLine('pay'), `${defectLine('pay')} // soon`) },
    ],
  ])('keeps its identity when %s', async (_, files) => {
    const { github, provider, push, countOpen } = await reviewedPullRequest();
    provider.override = rewordFindings;
    push(files);
    expect(await countOpen()).toBe(1);
    expect(github.threads).toHaveLength(1);
    expect(github.threads[0].resolvedBy).toBeUndefined();
  });

  test('stays on its own line when the same title is reported on a nearby line', async () => {
    const { github, provider, push, countOpen } = await reviewedPullRequest();
    provider.override = reports({
      path: 'a.ts',
      quote: 'neighbour(sum);',
      severity: 'high',
      title: 'Unchecked pay',
      body: 'Nothing checks pay.',
    });
    push({ 'a.ts': ORIGINAL + functionSource('pay', 8, [defectLine('pay'), 'neighbour(sum);']) });
    expect(await countOpen()).toBe(1);
    expect(github.threads).toHaveLength(1);
    provider.override = reports();
    push({ 'a.ts': DEFECTIVE });
    expect(await countOpen()).toBe(1);
  });

  test('stays open when the model merely misses it, and through an outage', async () => {
    const { provider, push, countOpen } = await reviewedPullRequest();
    provider.override = reports();
    push({ 'a.ts': DEFECTIVE + functionSource('more') });
    expect(await countOpen()).toBe(1);
    provider.override = () => httpError(503, 'Down');
    push({ 'a.ts': FIXED });
    expect(await countOpen()).toBe(1);
  });

  test.each([true, false])(
    'is marked fixed, and reopened when it returns (token may resolve: %s)',
    async (canResolve) => {
      const { repo, github, push, countOpen } = await reviewedPullRequest();
      github.canResolve = canResolve;
      push({ 'a.ts': FIXED });
      expect(await countOpen()).toBe(0);
      expect(Boolean(github.threads[0].resolvedBy)).toBe(canResolve);
      expect(github.threads[0].body).toContain(`**Fixed** in ${repo.id('feature').slice(0, 7)}`);
      push({ 'a.ts': DEFECTIVE });
      expect(await countOpen()).toBe(1);
      expect(await countOpen(), 'on a second run').toBe(1);
      expect(github.threads).toHaveLength(1);
      expect(github.threads[0].resolvedBy).toBeUndefined();
      expect(github.threads[0].body).not.toContain('Fixed');
    },
  );

  test('on one of two equal lines is fixed only when that one goes', async () => {
    const [first, second] = [functionSource('one', 8, ['same(line);']), functionSource('two', 8, ['same(line);'])];
    const finding = { path: 'a.ts', line: 21, quote: 'same(line);', severity: 'high', title: 'T', body: 'B' };
    const { run, push, provider } = await setUpPullRequest(
      {},
      { 'a.ts': first + second },
      { override: reports(finding) },
    );
    await run();
    provider.override = reports();
    push({ 'a.ts': first + functionSource('two', 8) });
    expect((await run()).report.counts.high).toBe(0);
  });

  test('on a removed line is fixed when the line is back', async () => {
    const finding = { path: 'a.ts', quote: 'guard(owner);', severity: 'high', title: 'T', body: 'B' };
    const guarded = functionSource('pay', 8, ['guard(owner);']);
    const { run, push, provider } = await setUpPullRequest(
      { 'a.ts': guarded },
      { 'a.ts': functionSource('pay', 8) },
      { override: reports(finding) },
    );
    await run();
    provider.override = reports();
    push({ 'a.ts': functionSource('pay', 8) + functionSource('more') });
    expect((await run()).report.counts.high).toBe(1);
    push({ 'a.ts': guarded + functionSource('more') });
    expect((await run()).report.counts.high).toBe(0);
  });

  test('is checked again when its evidence changes, and closes if the check rejects it', async () => {
    const helper = (body) => `export function unchecked(sum) {\n  ${body}\n}\n`;
    const { github, run, push, provider } = await setUpPullRequest(
      { 'lib.ts': helper('return sum;') },
      { 'a.ts': DEFECTIVE },
    );
    await run();
    provider.override = ({ isCheck }) => isCheck && { reply: { verdict: 'rejected' } };
    push({ 'other.ts': functionSource('other') });
    expect((await run()).report.counts.high).toBe(1);
    push({ 'lib.ts': helper('return checked(sum);') });
    const { report, requests } = await run();
    expect(report.counts.high).toBe(0);
    expect(github.threads[0].body).toContain('**Fixed**');
    expect(requests.find(({ isCheck }) => isCheck).text).toMatch(/return checked\(sum\)[\s\S]*Nothing checks pay/);
  });
});

test.each([1, 2, 3, 4])('random history %i has no false status, no wrong state and no duplicate', async (seed) => {
  expect(await simulatePullRequest(seed, 10)).toContainEqual(expect.objectContaining({ status: 'complete' }));
});
