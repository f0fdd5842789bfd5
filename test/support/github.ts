// A stand-in for the parts of GitHub that diffpool uses. test/github/contract.test.ts checks it against GitHub's schemas.
import { setTimeout as delay } from 'node:timers/promises';
import { gitOverHttp } from './git-http.js';
import { graphqlApi } from './github-graphql.js';
import { restApi } from './github-rest.js';
import { type Answer, type Call, createState } from './github-state.js';
import type { Repo } from './repo.js';
import { sendJson, serve } from './server.js';

export { bot, idOf, person, textOf } from './github-state.js';

export const TOKEN = 'test-job-token-0123456789';
export const BAD_GATEWAY: { answer: Answer } = { answer: [502, { message: 'Server Error' }] };
// Four seconds on the fast-forward clock.
const LATE_WRITE_MS = 20;

export async function startGitHub(repo: Repo) {
  const github = createState(repo);
  const rest = restApi(github);
  const graphql = graphqlApi(github);
  const api = (call: Call) => (call.path === '/graphql' ? graphql(call) : rest(call));

  function artifacts(path: string, body: Buffer): Answer {
    if (path.startsWith('/blob')) return [201, undefined];
    const { name } = JSON.parse(String(body));
    if (path.endsWith('FinalizeArtifact')) return [200, { ok: true, artifact_id: String(github.artifacts.push(name)) }];
    if (github.artifacts.includes(name))
      return [409, { code: 'already_exists', msg: 'an artifact with this name already exists' }];
    return [200, { ok: true, signed_upload_url: `${server.url}/blob/results/report?sig=0123456789abcdef` }];
  }

  const late: Promise<unknown>[] = [];
  const serveGit = gitOverHttp(repo.root, TOKEN);
  const server = await serve(async (request, response, raw) => {
    const { pathname: path, searchParams } = new URL(request.url ?? '', 'http://localhost');
    if (path.startsWith('/acme/')) return serveGit(request, response, raw);
    if (/^\/(twirp|blob)/.test(path)) return sendJson(response, ...artifacts(path, raw));
    if (!request.headers.authorization?.endsWith(TOKEN)) return sendJson(response, 401, { message: 'Bad credentials' });
    const call: Call = {
      method: request.method ?? '',
      path,
      query: Object.fromEntries(searchParams),
      body: raw.length ? JSON.parse(String(raw)) : {},
    };
    github.calls.push(call);
    const fault = (await github.fault(call)) || undefined;
    if (fault?.late) late.push(delay(LATE_WRITE_MS).then(() => api(call)));
    const answer = !fault || fault.saved ? api(call) : undefined;
    call.response = answer && { status: answer[0], body: answer[1] };
    sendJson(response, ...(fault?.answer ?? (answer as Answer)));
  });
  // The artifact client refuses any host but GitHub's own and those under localhost.
  return Object.assign(github, {
    api: server.url,
    web: `http://github.localhost:${server.port}`,
    close: server.close,
    lateWrites: () => Promise.all(late),
  });
}

export type GitHub = Awaited<ReturnType<typeof startGitHub>>;
