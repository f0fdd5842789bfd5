// The GitHub stand-in's REST API.
import { type Answer, type Call, type Comment, push, type State, type Thread } from './github-state.js';

const BODY_LIMIT = 65_536;
const FORBIDDEN: Answer = [403, { message: 'Resource not accessible by integration' }];
const NOT_FOUND: Answer = [404, { message: 'Not Found' }];
const invalid = (reason: string): Answer => [422, { message: 'Unprocessable Entity', errors: [reason] }];
const TOO_LONG = invalid('Body is too long');
const HAS_DRAFT = invalid('User can only have one pending review per pull request');

export function restApi(github: State) {
  const { repo } = github;
  const hasDraft = () => github.drafts.some(({ author }) => author === github.viewer);

  function isInDiff({ path, line, side, start_line: start = line }: Thread & { start_line?: number }, diff: string) {
    const patch = diff.split(/^diff --git /m).find((section) => section.includes(`\n+++ b/${path}`));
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
    const diff = repo.git('diff', '--find-renames', '--text', `${github.pull().base.ref}...${commit}`);
    if (hasDraft()) return HAS_DRAFT;
    if (posted.some((comment) => comment.body.length > BODY_LIMIT)) return TOO_LONG;
    if (!posted.every((comment) => isInDiff(comment, diff))) return invalid('Line could not be resolved');
    for (const comment of posted) {
      github.threads.push({ ...comment, ...github.newComment(github.viewer, comment.body), commit, replies: [] });
    }
    return [200, { id: github.reviews.push({ body }), body, state: 'COMMENTED', commit_id: commit }];
  }

  function create(list: Comment[] | undefined, body: string): Answer {
    if (!list) return NOT_FOUND;
    if (body.length > BODY_LIMIT) return TOO_LONG;
    return [201, { id: push(list, github.newComment(github.viewer, body)).id, body }];
  }

  function update(comment: Comment | undefined, body: string): Answer {
    if (!comment) return NOT_FOUND;
    if (body.length > BODY_LIMIT) return TOO_LONG;
    Object.assign(comment, { body, editor: github.viewer });
    return [200, { id: comment.id, body }];
  }

  function remove(list: Comment[], id: string, answer: Answer = [204, undefined]): Answer {
    const comment = byId(list, id);
    if (!comment) return NOT_FOUND;
    list.splice(list.indexOf(comment), 1);
    return answer;
  }

  function react(list: Comment[], id: string, content: string): Answer {
    if (!byId(list, id)) return NOT_FOUND;
    return [201, { id: github.reactions.push({ id: Number(id), content }), content }];
  }

  function permission(login: string): Answer {
    const role = github.roles[login] ?? 'read';
    return [200, { permission: role === 'maintain' ? 'write' : role, role_name: role }];
  }

  function compare(range: string): Answer {
    const [base, head] = range.split('...');
    const commits = {
      base_commit: { sha: repo.id(base) },
      merge_base_commit: { sha: repo.git('merge-base', base, head) },
    };
    return [200, commits];
  }

  const inThreads = () => github.threads.flatMap((thread) => [thread, ...thread.replies]);
  const routes: Record<string, (part: string, body: Call['body']) => Answer> = {
    'GET /pulls/(1)': () => [200, github.pull()],
    'GET /compare/(.+)': compare,
    'GET /collaborators/(.+)/permission': permission,
    'POST /pulls/(1)/reviews': (_, body) => createReview(body),
    'DELETE /pulls/1/reviews/(\\d+)': (id) => remove(github.drafts, id, [200, { id: Number(id), state: 'PENDING' }]),
    'POST /pulls/1/comments/(\\d+)/replies': (id, { body }) =>
      hasDraft() ? HAS_DRAFT : create(byId(github.threads, id)?.replies, body),
    'PATCH /pulls/comments/(\\d+)': (id, { body }) => update(byId(github.threads, id), body),
    'DELETE /pulls/comments/(\\d+)': (id) => remove(github.threads, id),
    'POST /pulls/comments/(\\d+)/reactions': (id, { content }) => react(inThreads(), id, content),
    'POST /issues/(1)/comments': (_, { body }) => create(github.comments, body),
    'PATCH /issues/comments/(\\d+)': (id, { body }) => update(byId(github.comments, id), body),
    'DELETE /issues/comments/(\\d+)': (id) => remove(github.comments, id),
    'POST /issues/comments/(\\d+)/reactions': (id, { content }) => react(github.comments, id, content),
    'GET /commits/(\\w+)/statuses': (head) => [200, github.statuses.filter(({ sha }) => sha === head).reverse()],
    'POST /statuses/(\\w+)': (sha, body) => [201, { id: github.statuses.push({ ...body, sha }), state: body.state }],
  };

  return ({ method, path, body }: Call): Answer => {
    if (github.readOnly && method !== 'GET') return FORBIDDEN;
    for (const [route, handle] of Object.entries(routes)) {
      const match = new RegExp(`^${route}$`).exec(`${method} ${path.replace('/repos/acme/shop', '')}`);
      if (match) return handle(decodeURIComponent(match[1]), body);
    }
    return NOT_FOUND;
  };
}

function byId<T extends Comment>(list: T[], id: string) {
  return list.find((comment) => comment.id === Number(id));
}
