// A stand-in for the parts of GitHub that diffpool uses. test/github/contract.test.ts checks it against GitHub's schemas.
import { gitOverHttp } from './git-http.js';
import type { Repo } from './repo.js';
import { sendJson, serve } from './server.js';

export const TOKEN = 'test-job-token-0123456789';
const BOT = { __typename: 'Bot', login: 'github-actions' };
const BODY_LIMIT = 65_536;

export interface Comment {
  id: number;
  body: string;
  author: typeof BOT;
  editor?: typeof BOT;
}

export interface Thread extends Comment {
  path: string;
  line: number;
  side: string;
  commit: string;
  resolvedBy?: string;
}

export interface Call {
  method: string;
  path: string;
  query: Record<string, string>;
  body: Record<string, never>;
  response?: { status: number; body: unknown };
}

type Answer = [status: number, body: unknown, headers?: Record<string, string>];

export const person = (login: string) => ({ __typename: 'User', login });
const invalid = (reason: string): Answer => [422, { message: 'Unprocessable Entity', errors: [reason] }];
const FORBIDDEN: Answer = [403, { message: 'Resource not accessible by integration' }];
const NOT_FOUND: Answer = [404, { message: 'Not Found' }];
export const BAD_GATEWAY: { answer: Answer } = { answer: [502, { message: 'Server Error' }] };

export async function startGitHub(repo: Repo) {
  let serial = 100;
  const github = {
    repo,
    comments: [] as Comment[],
    threads: [] as Thread[],
    reviews: [] as object[],
    statuses: [] as Record<string, string>[],
    artifacts: [] as string[],
    calls: [] as Call[],
    readOnly: false,
    canResolve: true,
    rejectedPaths: [] as string[],
    /** Overrides the response to a call. With `saved`, the call takes effect first. */
    fault: (_call: Call): { answer: Answer; saved?: boolean } | undefined | false => undefined,
    addComment: (login: string, body: string) => github.comments.push({ id: ++serial, body, author: person(login) }),
    summary: () =>
      github.comments
        .filter(({ author }) => author === BOT)
        .map(({ body }) => body.replace(/^<!--.*\n/, ''))
        .join('\n'),
    pull: (from = 'acme/shop') => ({
      number: 1,
      title: 'Weigh baskets',
      body: 'Adds weights.',
      user: { login: 'author' },
      base: { ref: 'main', sha: repo.id('main'), repo: { full_name: 'acme/shop' } },
      head: { ref: 'feature', sha: repo.id('feature'), repo: { full_name: from } },
    }),
  };

  function isInDiff({ path, line, side, start_line: start = line }: Thread & { start_line?: number }, commit: string) {
    const patch = repo
      .git('diff', '--find-renames', '--text', `main...${commit}`)
      .split(/^diff --git /m)
      .find((section) => section.includes(`\n+++ b/${path}`));
    const hunks = [
      ...(patch ?? '').matchAll(side === 'LEFT' ? /^@@ -(\d+)(?:,(\d+))?/gm : /^@@ \S+ \+(\d+)(?:,(\d+))?/gm),
    ];
    return (
      !github.rejectedPaths.includes(path) &&
      hunks.some(([, first, length = 1]) => start >= Number(first) && line < Number(first) + Number(length))
    );
  }

  function createReview({ comments, commit_id: commit, body }: Call['body']): Answer {
    const posted: Thread[] = comments;
    if (posted.some((comment) => comment.body.length > BODY_LIMIT)) return invalid('Body is too long');
    if (!posted.every((comment) => isInDiff(comment, commit))) return invalid('Line could not be resolved');
    github.threads.push(...posted.map((comment) => ({ ...comment, id: ++serial, author: BOT, commit })));
    github.reviews.push({ body });
    return [200, { id: ++serial, body, state: 'COMMENTED', commit_id: commit }];
  }

  function write(comment: Comment | undefined, body: string, status: number): Answer {
    if (!comment) return NOT_FOUND;
    if (body.length > BODY_LIMIT) return invalid('Body is too long');
    if (status === 201) github.comments.push(comment);
    Object.assign(comment, { body, editor: status === 201 ? undefined : BOT });
    return [status, { id: comment.id, body }];
  }

  function graphql({ query, variables }: { query: string; variables: Record<string, never> }): Answer {
    if (query.startsWith('mutation')) {
      if (!github.canResolve || github.readOnly)
        return [200, { errors: [{ type: 'FORBIDDEN', message: 'Resource not accessible' }] }];
      Object.assign(github.threads.find(({ id }) => `T${id}` === variables.id) ?? {}, {
        resolvedBy: query.includes('unresolve') ? undefined : 'github-actions[bot]',
      });
      return [200, { data: {} }];
    }
    const node = ({ id, body, author, editor }: Comment) => ({
      fullDatabaseId: String(id),
      body,
      author,
      editor,
      viewerDidAuthor: author === BOT,
    });
    const page = (items: object[], after: string | null) => {
      const end = Number(after ?? 0) + variables.size;
      return {
        nodes: items.slice(end - variables.size, end),
        pageInfo: { hasNextPage: end < items.length, endCursor: String(end) },
      };
    };
    const threads = github.threads.map((thread) => ({
      id: `T${thread.id}`,
      isResolved: Boolean(thread.resolvedBy),
      viewerCanResolve: github.canResolve,
      resolvedBy: thread.resolvedBy ? { login: thread.resolvedBy } : null,
      comments: { nodes: [node(thread)] },
    }));
    const pullRequest = {
      headRefOid: repo.id('feature'),
      comments: variables.moreComments ? page(github.comments.map(node), variables.comments) : undefined,
      reviewThreads: variables.moreThreads ? page(threads, variables.threads) : undefined,
    };
    return [200, { data: { repository: { pullRequest } } }];
  }

  const routes: Record<string, (part: string, body: Call['body']) => Answer> = {
    'GET /pulls/(1)': () => [200, github.pull()],
    'GET /compare/(.+)': (range) => [
      200,
      {
        base_commit: { sha: repo.id('main') },
        merge_base_commit: { sha: repo.git('merge-base', ...range.split('...')) },
      },
    ],
    'GET /collaborators/(.+)/permission': (login) => [200, { permission: login === 'maintainer' ? 'write' : 'read' }],
    'POST /pulls/(1)/reviews': (_, body) => createReview(body),
    'PATCH /pulls/comments/(\\d+)': (id, { body }) =>
      write(
        github.threads.find((thread) => thread.id === Number(id)),
        body,
        200,
      ),
    'POST /issues/(1)/comments': (_, { body }) => write({ id: ++serial, body, author: BOT }, body, 201),
    'PATCH /issues/comments/(\\d+)': (id, { body }) =>
      write(
        github.comments.find((comment) => comment.id === Number(id)),
        body,
        200,
      ),
    'POST /statuses/(\\w+)': (sha, body) => [201, { id: github.statuses.push({ ...body, sha }), state: body.state }],
  };

  function api({ method, path, body }: Call): Answer {
    if (path === '/graphql') return graphql(body as never);
    if (github.readOnly && method !== 'GET') return FORBIDDEN;
    for (const [route, handle] of Object.entries(routes)) {
      const match = new RegExp(`^${route}$`).exec(`${method} ${path.replace('/repos/acme/shop', '')}`);
      if (match) return handle(decodeURIComponent(match[1]), body);
    }
    return NOT_FOUND;
  }

  function artifacts(path: string, body: Buffer): Answer {
    if (path.startsWith('/blob')) return [201, undefined];
    const { name } = JSON.parse(String(body));
    if (path.endsWith('FinalizeArtifact')) return [200, { ok: true, artifact_id: String(github.artifacts.push(name)) }];
    if (github.artifacts.includes(name))
      return [409, { code: 'already_exists', msg: 'an artifact with this name already exists' }];
    return [200, { ok: true, signed_upload_url: `${server.url}/blob/results/report?sig=0123456789abcdef` }];
  }

  const serveGit = gitOverHttp(repo.root, TOKEN);
  const server = await serve((request, response, raw) => {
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
    const fault = github.fault(call) || undefined;
    const answer = !fault || fault.saved ? api(call) : undefined;
    call.response = answer && { status: answer[0], body: answer[1] };
    sendJson(response, ...(fault?.answer ?? (answer as Answer)));
  });
  // The artifact client refuses any host but GitHub's own and those under localhost.
  return Object.assign(github, { api: server.url, web: `http://github.localhost:${server.port}`, close: server.close });
}

export type GitHub = Awaited<ReturnType<typeof startGitHub>>;
