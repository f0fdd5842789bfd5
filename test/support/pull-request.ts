import { onTestFinished } from 'vitest';
import { type RunOptions, runAction } from './action.js';
import { titleOf } from './code.js';
import { startGitHub } from './github.js';
import { type ProviderOptions, startProvider } from './provider.js';
import { type Files, Repo } from './repo.js';

export function closeAfterTest<T extends { close(): unknown }>(resource: T) {
  onTestFinished(async () => {
    await resource.close();
  });
  return resource;
}

/** A pull request on the GitHub stand-in, a provider, and a way to run the action on them. */
export async function setUpPullRequest(base: Files, head: Files, options?: ProviderOptions) {
  const repo = closeAfterTest(new Repo(base, head));
  const github = closeAfterTest(await startGitHub(repo));
  const provider = closeAfterTest(await startProvider(options));
  return {
    repo,
    github,
    provider,
    run: (inputs?: object, runOptions?: RunOptions) => runAction(github, provider, inputs, runOptions),
    push: (files: Files) => repo.commit('feature', files),
    threadsOn: (name: string) => github.threads.filter(({ body }) => body.includes(`${titleOf(name)}\n`)),
  };
}
