// Dismissals, through whole runs.
import { expect, test } from 'vitest';
import { reviewedPullRequest } from '../support/reviewed-pull-request.js';

test('resolving a thread needs write access to dismiss, and lasts until the thread is reopened', async () => {
  const { github, countOpen } = await reviewedPullRequest({ full: true });
  github.threads[0].resolvedBy = 'author';
  expect(await countOpen()).toBe(1);
  github.threads[0].resolvedBy = 'maintainer';
  expect(await countOpen()).toBe(0);
  expect(await countOpen(), 'on a second run').toBe(0);
  expect(github.summary()).toMatch(/`maintainer` dismissed .* Unchecked pay/);
  github.threads[0].resolvedBy = undefined;
  expect(await countOpen()).toBe(1);
  expect(github.threads).toHaveLength(1);
});

test('a command dismisses a finding without a thread, even after the state is lost', async () => {
  const { github, countOpen } = await reviewedPullRequest({ 'max-comments': 0 });
  const command = `/Diffpool dismiss ${/\(`(\w{8})`\)/.exec(github.summary())[1]} it is intended`;
  github.addComment('author', command);
  expect(await countOpen()).toBe(1);
  github.addComment('maintainer', command);
  expect(await countOpen()).toBe(0);
  github.comments.shift();
  expect(await countOpen()).toBe(0);
  expect(github.threads).toEqual([]);
});

test('a dismissal by command ends when the thread is reopened', async () => {
  const { github, countOpen } = await reviewedPullRequest();
  github.addComment('maintainer', /\/diffpool dismiss \w+/.exec(github.threads[0].body)[0]);
  expect(await countOpen()).toBe(0);
  expect(github.threads[0].resolvedBy).toBe('github-actions[bot]');
  github.threads[0].resolvedBy = undefined;
  expect(await countOpen()).toBe(1);
  expect(await countOpen(), 'on a second run').toBe(1);
});
