import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { serve } from './server.js';

export const REDIS = ['valkey-server', 'redis-server'].find(
  (program) => spawnSync(program, ['--version']).status === 0,
);
const PASSWORD = 'a password/with?marks';

async function freePort() {
  const { port, close } = await serve(() => {});
  close();
  return port;
}

/** A self-signed certificate that is valid for the name "localhost", and for no address. */
export function createCertificate() {
  const folder = mkdtempSync(join(tmpdir(), 'diffpool-tls-'));
  const certFile = join(folder, 'cert.pem');
  const keyFile = join(folder, 'key.pem');
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost';
  execFileSync('openssl', [...request.split(' '), '-out', certFile, '-keyout', keyFile], { stdio: 'ignore' });
  return { certFile, keyFile, close: () => rmSync(folder, { recursive: true }) };
}

export interface RedisOptions {
  tls?: ReturnType<typeof createCertificate>;
  flags?: string[];
}

export async function startRedis({ tls, flags = [] }: RedisOptions = {}) {
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), 'diffpool-redis-'));
  const settings = {
    bind: '127.0.0.1',
    save: '',
    requirepass: PASSWORD,
    port: tls ? 0 : port,
    ...(tls && {
      'tls-port': port,
      'tls-cert-file': tls.certFile,
      'tls-key-file': tls.keyFile,
      'tls-ca-cert-file': tls.certFile,
      'tls-auth-clients': 'no',
      'tls-cluster': 'yes',
    }),
  };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const server = spawn(REDIS ?? 'redis-server', [...args, ...flags], { cwd: folder });
  await new Promise((ready, failed) => {
    server.stdout.on('data', (text) => text.includes('Ready to accept') && ready(undefined));
    server.on('error', failed).on('exit', failed);
  });
  server.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const auth = `:${encodeURIComponent(PASSWORD)}`;
  const url = tls ? `rediss://${auth}@localhost:${port}` : `redis://${auth}@127.0.0.1:${port}`;
  /** Runs one command as the server's administrator. */
  const call = async (command: string, ...values: (string | number)[]) => {
    const client = new Redis(url, { tls: tls && { ca: readFileSync(tls.certFile) } });
    return client.call(command, ...values).finally(() => client.disconnect());
  };
  return { url, port, password: PASSWORD, call, close: () => server.kill('SIGKILL') };
}

/** Two nodes. `owner` has every slot, so that `entry` redirects every command on a key. */
export async function startRedisCluster(tls?: RedisOptions['tls']) {
  const startNode = async () => {
    const busPort = await freePort();
    const flags = ['--cluster-enabled', 'yes', '--cluster-port', String(busPort)];
    return { ...(await startRedis({ tls, flags })), busPort };
  };
  const entry = await startNode();
  const owner = await startNode();
  await owner.call('CLUSTER', 'ADDSLOTSRANGE', 0, 16_383);
  await entry.call('CLUSTER', 'MEET', '127.0.0.1', owner.port, owner.busPort);
  for (const node of [entry, owner]) {
    while (!String(await node.call('CLUSTER', 'INFO')).includes('cluster_state:ok')) await delay(100);
  }
  const close = () => {
    entry.close();
    owner.close();
  };
  return { entry, owner, close };
}
