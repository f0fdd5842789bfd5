// Reads a pull request's comments and threads. Only GraphQL tells who edited a comment and who resolved a thread.
import * as z from 'zod';
import type { Dismissal } from '../findings/states.js';
import type { History, Thread } from '../history/history.js';
import type { GitHubClient } from './client.js';
import { isSummary, readFinding, readState } from './markers.js';
import { readCommand } from './trigger.js';

export interface OwnThread extends Thread {
  nodeId: string;
  commentId: number;
  /** The comment without its marker and its "Fixed" note. */
  text: string;
  canResolve: boolean;
}

export interface PullRequestHistory extends History {
  threads: OwnThread[];
  summaryId?: number;
  /** The pull request's current head. */
  head: string;
}

const COMMENT = 'fullDatabaseId body viewerDidAuthor author { __typename login } editor { __typename login }';
const PAGE = 'pageInfo { hasNextPage endCursor }';
const QUERY = `query ($owner: String!, $repo: String!, $number: Int!, $size: Int!, $comments: String, $threads: String, $moreComments: Boolean!, $moreThreads: Boolean!) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $number) {
    headRefOid
    comments(first: $size, after: $comments) @include(if: $moreComments) { ${PAGE} nodes { ${COMMENT} } }
    reviewThreads(first: $size, after: $threads) @include(if: $moreThreads) {
      ${PAGE} nodes { id isResolved viewerCanResolve resolvedBy { login } comments(first: 1) { nodes { ${COMMENT} } } }
    }
  } }
}`;
// GitHub times out on large pages, so each failure makes the next smaller.
const PAGE_SIZES = [100, 30, 10];

const actor = z.object({ __typename: z.string(), login: z.string() }).nullish();
const commentSchema = z
  .object({
    fullDatabaseId: z.coerce.number(),
    body: z.string(),
    viewerDidAuthor: z.boolean(),
    author: actor,
    editor: actor,
  })
  .transform(({ fullDatabaseId: id, body, viewerDidAuthor: ours, author, editor }) => {
    const editedByOther =
      Boolean(editor) && (editor?.login !== author?.login || editor?.__typename !== author?.__typename);
    return { id, body, ours, author, editedByOther };
  });
const threadSchema = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  viewerCanResolve: z.boolean(),
  resolvedBy: z.object({ login: z.string() }).nullish(),
  comments: z.object({ nodes: z.array(commentSchema) }),
});
const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() });
const pageSchema = z.object({
  repository: z.object({
    pullRequest: z.object({
      headRefOid: z.string(),
      comments: z.object({ pageInfo, nodes: z.array(commentSchema) }).optional(),
      reviewThreads: z.object({ pageInfo, nodes: z.array(threadSchema) }).optional(),
    }),
  }),
});

type Comment = z.output<typeof commentSchema>;
type RawThread = z.output<typeof threadSchema>;

export interface PullRequestRef {
  client: GitHubClient;
  number: number;
  name: string;
  canWrite(login: string): Promise<boolean>;
}

export async function readPullRequestHistory(ref: PullRequestRef): Promise<PullRequestHistory> {
  const { head, comments, threads } = await readPages(ref);
  const summary = comments.findLast(
    ({ ours, body, editedByOther }) => ours && isSummary(ref.name, body, editedByOther),
  );
  const state = summary && !summary.editedByOther ? readState(ref.name, summary.body) : undefined;
  const own: OwnThread[] = [];
  const dismissals: Dismissal[] = [];
  for (const thread of threads) own.push(...(await ownThread(ref, thread)));
  for (const { id: comment, body, author, editedByOther } of comments) {
    const command = readCommand(body);
    if (
      command?.verb !== 'dismiss' ||
      author?.__typename !== 'User' ||
      editedByOther ||
      !(await ref.canWrite(author.login))
    )
      continue;
    dismissals.push(...command.ids.map((id) => ({ id, by: author.login, comment })));
  }
  return { head, summaryId: summary?.id, state, threads: own, dismissals };
}

async function ownThread({ name, canWrite }: PullRequestRef, thread: RawThread): Promise<OwnThread[]> {
  const [first] = thread.comments.nodes;
  const posted = first?.ours ? readFinding(name, first.body, first.editedByOther) : undefined;
  if (!first || !posted) return [];
  const login = thread.isResolved && !posted.markedFixed ? thread.resolvedBy?.login : undefined;
  const resolvedByWriter = login && !login.endsWith('[bot]') && (await canWrite(login)) ? login : undefined;
  return [
    {
      ...posted,
      resolved: thread.isResolved,
      resolvedByWriter,
      nodeId: thread.id,
      commentId: first.id,
      canResolve: thread.viewerCanResolve,
    },
  ];
}

async function readPages({
  client,
  number,
}: PullRequestRef): Promise<{ head: string; comments: Comment[]; threads: RawThread[] }> {
  const all = { head: '', comments: [] as Comment[], threads: [] as RawThread[] };
  let cursor: Record<string, unknown> = { moreComments: true, moreThreads: true };
  let sizeIndex = 0;
  while (cursor.moreComments || cursor.moreThreads) {
    const response = await client.read((failures) => {
      sizeIndex = Math.min(PAGE_SIZES.length - 1, Math.max(sizeIndex, failures));
      return client.graphql(QUERY, { ...client.repo, number, size: PAGE_SIZES[sizeIndex], ...cursor });
    });
    const { headRefOid, comments, reviewThreads } = pageSchema.parse(response).repository.pullRequest;
    all.head = headRefOid;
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
