// These run the CLI, since Node.js reads NODE_EXTRA_CA_CERTS only when it starts.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { createSecureContext, createServer } from 'node:tls';
import { describe, expect, test } from 'vitest';
import { runNode } from '../support/action.js';
import { KEYS, startProvider } from '../support/provider.js';
import { closeAfterTest } from '../support/pull-request.js';
import { createCertificate, REDIS, startRedis, startRedisCluster } from '../support/redis.js';

const WORKS = 'The store at pool-url works.';
const DOCUMENTED_ACL = /^ACL SETUSER diffpool (.*)$/m.exec(readFileSync('docs/pool.md', 'utf8'))[1].split(' ');

async function doctor(poolUrl, tls) {
  const provider = closeAfterTest(await startProvider());
  const env = { DIFFPOOL_API_KEYS: KEYS[0], DIFFPOOL_POOL_URL: poolUrl, NODE_EXTRA_CA_CERTS: tls?.certFile };
  const { stdout, stderr } = await runNode(['dist/cli.js', 'doctor', '--model', 'm', '--base-url', provider.url], {
    env,
  });
  return stdout + stderr;
}

const asUser = (url) => url.replace(/\/\/.*@/, '//diffpool:PASSWORD@');

describe.skipIf(!REDIS)('a managed server', () => {
  test('is reached over TLS, and only with a trusted certificate', async () => {
    const tls = closeAfterTest(createCertificate());
    const { url } = closeAfterTest(await startRedis({ tls }));
    expect(await doctor(url.replace('rediss', 'REDISS'), tls)).toContain(WORKS);
    expect(await doctor(url)).toMatch(/Cannot use the store .*self.signed/);
  });

  test('is reached on a shared host that picks its certificate by SNI', async () => {
    const tls = closeAfterTest(createCertificate());
    const server = closeAfterTest(await startRedis());
    const context = createSecureContext({ cert: readFileSync(tls.certFile), key: readFileSync(tls.keyFile) });
    const SNICallback = (name, done) => done(null, name === 'localhost' ? context : undefined);
    const host = createServer({ SNICallback }, (socket) =>
      pipeline(socket, connect(server.port, '127.0.0.1'), socket, () => {}),
    );
    await once(closeAfterTest(host).listen(0, '127.0.0.1'), 'listening');
    const url = `rediss://:${encodeURIComponent(server.password)}@localhost:${host.address().port}`;
    expect(await doctor(url, tls)).toContain(WORKS);
  });

  test('works as a TLS cluster that redirects to an address, with the documented ACL', async () => {
    const tls = closeAfterTest(createCertificate());
    const { entry, owner } = closeAfterTest(await startRedisCluster(tls));
    for (const node of [entry, owner]) await node.call('ACL', 'SETUSER', 'diffpool', ...DOCUMENTED_ACL);
    expect(await doctor(asUser(entry.url), tls)).toContain(WORKS);
    expect(await owner.call('KEYS', '*')).toEqual(['diffpool:v1:doctor']);
  });

  test('needs +select for another database', async () => {
    const server = closeAfterTest(await startRedis());
    await server.call('ACL', 'SETUSER', 'diffpool', ...DOCUMENTED_ACL, '+select');
    expect(await doctor(`${asUser(server.url)}/3`)).toContain(WORKS);
    expect(await server.call('INFO', 'keyspace')).toContain('db3:keys=1');
  });

  test.each(['&diffpool:*', '+publish', '+time'])('names the ACL rules when the user lacks %s', async (rule) => {
    const server = closeAfterTest(await startRedis());
    await server.call(
      'ACL',
      'SETUSER',
      'diffpool',
      'resetchannels',
      ...DOCUMENTED_ACL.filter((other) => other !== rule),
    );
    expect(await doctor(asUser(server.url))).toContain(`needs the ACL rules "${DOCUMENTED_ACL.slice(2).join(' ')}"`);
  });
});
