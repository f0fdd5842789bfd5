import { expect, test } from 'vitest';
import { defectiveFiles } from '../support/code.js';
import { findingsIn } from '../support/provider.js';
import { setUpPullRequest } from '../support/pull-request.js';
import { GATED, reports } from '../support/reviewed-pull-request.js';

/** Runs the action, and runs `meanwhile` to its end just before GitHub saves the first run's review. */
async function race(files, meanwhile) {
  const pullRequest = await setUpPullRequest({}, files);
  const { github, run } = pullRequest;
  github.fault = async ({ path }) => {
    if (!path.endsWith('/reviews')) return;
    github.fault = () => undefined;
    await meanwhile(pullRequest);
  };
  return { github, ...(await run(GATED)) };
}

test.each([
  { name: 'the same words', ending: '' },
  { name: 'nearly the same words', ending: ' here' },
])('when two runs post a defect in $name, the earlier comment stands', async ({ ending }) => {
  const { github, report } = await race(defectiveFiles('a'), ({ provider, run }) => {
    provider.override = ({ isCheck, text }) =>
      !isCheck && {
        reply: {
          findings: findingsIn(text).map((found) => ({ ...found, severity: 'medium', title: found.title + ending })),
        },
      };
    return run(GATED);
  });
  expect(github.threads).toMatchObject([{ body: expect.stringContaining('**Medium**') }]);
  expect(github.summaries()).toHaveLength(1);
  expect(report.counts).toEqual({ high: 1, medium: 0, low: 0 });
});

test("the other run's finding is kept although it has no thread", async () => {
  const { github } = await race(defectiveFiles('a'), ({ provider, run }) => {
    provider.override = reports({ path: 'a.ts', quote: 'let sum = 0;', severity: 'high', title: 'Only seen once' });
    return run({ 'max-comments': 0 });
  });
  expect(github.summary()).toContain('Only seen once');
});

test('a dismissal made while a run posts is not undone by that run', async () => {
  const { github } = await race(defectiveFiles('a'), async ({ github: hub, run }) => {
    await run(GATED);
    await run(GATED, hub.addComment('maintainer', '/diffpool dismiss', hub.threads[0]));
  });
  expect(github.status()).toBe('success');
  expect(github.summary()).toContain('nothing open (1 dismissed)');
});
