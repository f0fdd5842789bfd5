// The bundle's one entry, so that the action and the CLI share their code. Each loads only its own part.

import { setFlagsFromString } from 'node:v8';

// With memory to spare, V8 lets garbage grow to several times the live data. These cut the peak by a quarter.
const HEAP_FLAGS = '--heap-growing-percent=40 --semi-space-growth-factor=1';

const PROGRAMS = { action: () => import('./action.js'), cli: () => import('./cli.js') };

export async function launch(program: keyof typeof PROGRAMS): Promise<never> {
  const { main } = await PROGRAMS[program]();
  setFlagsFromString(HEAP_FLAGS);
  await main();
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write('', flushed))),
  );
  // Idle connections, and an upload that was given up on, would keep the process alive.
  process.exit();
}
