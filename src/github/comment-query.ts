// Reads a pull request's comments and threads. Only GraphQL tells who edited a comment and who resolved a thread.
import * as z from 'zod';
import type { GitHubClient } from './client.js';

export const COMMENT_FIELDS =
  'fullDatabaseId url body viewerDidAuthor author { __typename login } editor { __typename login }';
const PAGE = 'pageInfo { hasNextPage endCursor }';
const QUERY = `query ($owner: String!, $repo: String!, $number: Int!, $size: Int!, $comments: String, $threads: String, $moreComments: Boolean!, $moreThreads: Boolean!) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $number) {
    headRefOid author { __typename login }
    comments(first: $size, after: $comments) @include(if: $moreComments) { ${PAGE} nodes { ${COMMENT_FIELDS} } }
    reviewThreads(first: $size, after: $threads) @include(if: $moreThreads) {
      ${PAGE} nodes {
        id isResolved viewerCanResolve viewerCanUnresolve resolvedBy { login }
        comments(first: 100) { nodes { ${COMMENT_FIELDS} } }
      }
    }
  } }
}`;
// GitHub times out on large pages, so each failure makes the next smaller.
const PAGE_SIZES = [100, 30, 10];

/** Any entry of a GraphQL list may be null. */
export function nodesOf<T>(node: z.ZodType<T>): z.ZodType<T[]> {
  return z
    .array(node.nullable())
    .nullish()
    .transform((nodes) => (nodes ?? []).filter((entry) => entry !== null));
}

const actor = z.object({ __typename: z.string(), login: z.string() }).nullish();
export const commentSchema = z
  .object({
    fullDatabaseId: z.coerce.number(),
    url: z.string(),
    body: z.string(),
    viewerDidAuthor: z.boolean(),
    author: actor,
    editor: actor,
  })
  .transform(({ fullDatabaseId: id, url, body, viewerDidAuthor: ours, author, editor }) => ({
    id,
    url,
    body,
    ours,
    author: author?.login ?? '',
    byBot: author?.__typename !== 'User',
    editedByOther: Boolean(editor) && (editor?.login !== author?.login || editor?.__typename !== author?.__typename),
  }));
const threadSchema = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  viewerCanResolve: z.boolean(),
  viewerCanUnresolve: z.boolean(),
  resolvedBy: z.object({ login: z.string() }).nullish(),
  comments: z.object({ nodes: nodesOf(commentSchema) }),
});
const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() });
const pageSchema = z.object({
  repository: z.object({
    pullRequest: z.object({
      headRefOid: z.string(),
      author: actor,
      comments: z.object({ pageInfo, nodes: nodesOf(commentSchema) }).optional(),
      reviewThreads: z.object({ pageInfo, nodes: nodesOf(threadSchema) }).optional(),
    }),
  }),
});

export type Comment = z.output<typeof commentSchema>;
export type RawThread = z.output<typeof threadSchema>;

export interface PullRequestComments {
  /** The pull request's current head. */
  head: string;
  author?: string;
  comments: Comment[];
  threads: RawThread[];
}

export async function readComments(client: GitHubClient, number: number): Promise<PullRequestComments> {
  const all: PullRequestComments = { head: '', comments: [], threads: [] };
  let cursor: Record<string, unknown> = { moreComments: true, moreThreads: true };
  let sizeIndex = 0;
  while (cursor.moreComments || cursor.moreThreads) {
    const response = await client.read((failures) => {
      sizeIndex = Math.min(PAGE_SIZES.length - 1, Math.max(sizeIndex, failures));
      return client.graphql(QUERY, { ...client.repo, number, size: PAGE_SIZES[sizeIndex], ...cursor });
    });
    const { headRefOid, author, comments, reviewThreads } = pageSchema.parse(response).repository.pullRequest;
    all.head = headRefOid;
    all.author = author?.login;
    all.comments.push(...(comments?.nodes ?? []));
    all.threads.push(...(reviewThreads?.nodes ?? []));
    cursor = {
      comments: comments?.pageInfo.endCursor,
      moreComments: comments?.pageInfo.hasNextPage ?? false,
      threads: reviewThreads?.pageInfo.endCursor,
      moreThreads: reviewThreads?.pageInfo.hasNextPage ?? false,
    };
  }
  return all;
}
