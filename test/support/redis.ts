import { spawn, spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { serve } from './server.js';

export const REDIS = ['valkey-server', 'redis-server'].find(
  (program) => spawnSync(program, ['--version']).status === 0,
);

export async function startRedis(password = 'a password/with?marks') {
  const { port, close } = await serve(() => {});
  close();
  const flags = ['--port', String(port), '--bind', '127.0.0.1', '--save', '', '--requirepass', password];
  const server = spawn(REDIS ?? 'redis-server', flags, { cwd: tmpdir() });
  await new Promise((ready, failed) => {
    server.stdout.on('data', (text) => text.includes('Ready to accept') && ready(undefined));
    server.on('error', failed).on('exit', failed);
  });
  return {
    url: `redis://:${encodeURIComponent(password)}@127.0.0.1:${port}`,
    password,
    close: () => server.kill('SIGKILL'),
  };
}
