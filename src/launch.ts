// The bundle has one entry point, so that the action and the CLI share code. Each loads only the parts that it uses.

const PROGRAMS = { action: () => import('./action.js'), cli: () => import('./cli.js') };

export async function launch(program: keyof typeof PROGRAMS): Promise<never> {
  const { main } = await PROGRAMS[program]();
  await main();
  await Promise.all([flush(process.stdout), flush(process.stderr)]);
  // Idle connections or a timed-out upload would keep the process alive.
  process.exit();
}

function flush(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => stream.write('', resolve));
}
