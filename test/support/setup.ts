import fc from 'fast-check';

fc.configureGlobal({ seed: Number(process.env.SEED ?? 1), numRuns: 200 });

// A runner's own variables would lead the action under test to the real artifact service, and a proxy away from ours.
for (const name of Object.keys(process.env)) {
  if (/^(ACTIONS_|GITHUB_|INPUT_)/.test(name)) delete process.env[name];
}
process.env.no_proxy = [process.env.no_proxy, process.env.NO_PROXY, '127.0.0.1', 'localhost'].filter(Boolean).join();
