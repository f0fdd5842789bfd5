import { onTestFinished } from 'vitest';
import { type RunOptions, runStep } from './action.js';
import { titleOf } from './code.js';
import { startGitHub } from './github.js';
import { type ProviderOptions, startProvider } from './provider.js';
import { type Files, Repo } from './repo.js';

export function closing<T extends { close(): unknown }>(resource: T) {
  onTestFinished(async () => void (await resource.close()));
  return resource;
}

/** A pull request on the GitHub stand-in, a provider, and a way to run the action on them. */
export async function scene(base: Files, head: Files, options?: ProviderOptions) {
  const repo = closing(new Repo(base, head));
  const [hub, provider] = [closing(await startGitHub(repo)), closing(await startProvider(options))];
  return {
    ...{ repo, hub, provider },
    run: (inputs?: object, runOptions?: RunOptions) => runStep(hub, provider, inputs, runOptions),
    push: (files: Files) => repo.commit('feature', files),
    threadsOn: (name: string) => hub.threads.filter(({ body }) => body.includes(`${titleOf(name)}\n`)),
  };
}
