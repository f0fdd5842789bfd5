import { mkdir, writeFile } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { gitIn } from '../git/git.js';
import { startScriptedModel } from './demo-model.js';
import { review } from './review.js';
import { SAMPLE_BASE, SAMPLE_HEAD } from './sample.js';
import type { CommandContext } from './terminal.js';

const HOOK_VARIABLE = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY)$/;
// US dollars a million tokens.
const EXAMPLE_PRICE = { input: 2, output: 12 };

/** Runs the real pipeline on a sample repository, against the user's model or else a scripted one. */
export async function demo(context: CommandContext): Promise<void> {
  const { inputs, flags, terminal, scratch } = context;
  // Inside a git hook, these would point git at the user's own repository.
  for (const name of Object.keys(process.env)) if (HOOK_VARIABLE.test(name)) delete process.env[name];
  const sample = {
    ...context,
    folder: await createSample(join(scratch, 'sample')),
    flags: { ...flags, base: 'HEAD~1', head: 'HEAD' },
  };
  if (inputs['api-keys']) return review(sample);

  const server = await startScriptedModel(terminal);
  // A proxy cannot reach a server on this machine.
  process.env.no_proxy = '*';
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  terminal.info('No key is set, so the model is scripted. Everything else is the real pipeline.');
  terminal.info(
    `The cost uses example prices: $${EXAMPLE_PRICE.input} in and $${EXAMPLE_PRICE.output} out, per million tokens.`,
  );
  try {
    await review({
      ...sample,
      inputs: {
        ...inputs,
        'api-keys': [''],
        model: ['scripted'],
        api: 'chat',
        'base-url': { baseUrl, api: 'chat' },
        fallbacks: [],
        prices: new Map([['scripted', EXAMPLE_PRICE]]),
      },
    });
  } finally {
    server.close();
  }
  terminal.info(
    'For a real model, run the same command with: DIFFPOOL_API_KEYS=key DIFFPOOL_BASE_URL=https://api.openai.com/v1 DIFFPOOL_MODEL=name',
  );
}

async function createSample(folder: string): Promise<string> {
  await mkdir(folder);
  const git = gitIn(folder, { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' });
  await git(['init', '--quiet']);
  for (const [message, files] of [
    ['Start the shop', SAMPLE_BASE],
    ['Add coupons, and refund only once', SAMPLE_HEAD],
  ] as const) {
    for (const [path, content] of Object.entries(files)) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), content);
    }
    await git(['add', '--all']);
    await git(['-c', 'user.name=diffpool', '-c', 'user.email=', 'commit', '--quiet', '--message', message]);
  }
  return folder;
}
