// The GitHub stand-in's GraphQL API. It tells the few queries apart by a word in each.
import { type Answer, type Call, type Comment, person, pullUrl, restLogin, type State } from './github-state.js';

export function graphqlApi(github: State) {
  const list = (items: object[]) => ({ nodes: github.nullNodes ? [null, ...items] : items });
  const nodes = (comments: Comment[], anchor: string, number = 1) =>
    comments.map(({ id, body, author, editor }) => ({
      fullDatabaseId: String(id),
      url: `${pullUrl(number)}#${anchor}${id}`,
      body,
      author,
      editor,
      viewerDidAuthor: author === github.viewer,
    }));

  function toggleThread(nodeId: string, resolved: boolean): Answer {
    if (!github.canResolve || github.readOnly)
      return [200, { errors: [{ type: 'FORBIDDEN', message: 'Resource not accessible' }] }];
    const thread = github.threads.find(({ id }) => `T${id}` === nodeId);
    if (thread) thread.resolvedBy = resolved ? restLogin(github.viewer) : undefined;
    return [200, { data: {} }];
  }

  function conversation(variables: Call['body']) {
    const page = (items: object[], after: string | null) => {
      const end = Number(after ?? 0) + variables.size;
      const pageInfo = { hasNextPage: end < items.length, endCursor: String(end) };
      return { ...list(items.slice(end - variables.size, end)), pageInfo };
    };
    const threads = github.threads.map((thread) => ({
      id: `T${thread.id}`,
      isResolved: Boolean(thread.resolvedBy),
      viewerCanResolve: github.canResolve && !thread.resolvedBy,
      viewerCanUnresolve: github.canResolve && Boolean(thread.resolvedBy),
      resolvedBy: thread.resolvedBy ? { login: thread.resolvedBy } : null,
      comments: list(nodes([thread, ...thread.replies], 'discussion_r')),
    }));
    return {
      headRefOid: github.repo.id('feature'),
      author: person('author'),
      comments: variables.moreComments ? page(nodes(github.comments, 'issuecomment-'), variables.comments) : undefined,
      reviewThreads: variables.moreThreads ? page(threads, variables.threads) : undefined,
    };
  }

  function repository(query: string, variables: Call['body']) {
    if (query.includes('PENDING'))
      return { pullRequest: { reviews: list(nodes(github.drafts, 'pullrequestreview-')) } };
    if (!query.includes('MERGED')) return { pullRequest: conversation(variables) };
    const pulls = github.merged.map((comments, index) => ({
      url: pullUrl(index + 2),
      comments: list(nodes(comments, 'issuecomment-', index + 2)),
    }));
    return { pullRequests: list(pulls) };
  }

  return ({ body }: Call): Answer => {
    const { query, variables } = body as { query: string; variables: Call['body'] };
    if (query.startsWith('mutation')) return toggleThread(variables.id, !query.includes('unresolve'));
    return [200, { data: { repository: repository(query, variables) } }];
  };
}
