// The bundle's one entry, so that the action and the CLI share their code. Each loads only its own part.

const PROGRAMS = { action: () => import('./action.js'), cli: () => import('./cli.js') };

export async function launch(program: keyof typeof PROGRAMS): Promise<never> {
  await (await PROGRAMS[program]()).main();
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write('', flushed))),
  );
  // Idle connections, and an upload that was given up on, would keep the process alive.
  process.exit();
}
