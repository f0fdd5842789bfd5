// What the GitHub stand-in knows about its one pull request, and what a test can do to it as a person would.
import type { Repo } from './repo.js';

export interface Actor {
  __typename: string;
  login: string;
}

export interface Comment {
  id: number;
  body: string;
  author: Actor;
  editor?: Actor;
}

export interface Thread extends Comment {
  path: string;
  line: number;
  side: string;
  commit: string;
  replies: Comment[];
  resolvedBy?: string;
}

export interface Call {
  method: string;
  path: string;
  query: Record<string, string>;
  body: Record<string, never>;
  response?: { status: number; body: unknown };
}

export type Answer = [status: number, body: unknown, headers?: Record<string, string>];
export type Fault = { answer: Answer; saved?: boolean; late?: boolean } | undefined | false;

export const person = (login: string) => ({ __typename: 'User', login });
export const bot = (login: string) => ({ __typename: 'Bot', login });
export const restLogin = ({ __typename, login }: Actor) => (__typename === 'Bot' ? `${login}[bot]` : login);
export const pullUrl = (number: number) => `https://github.test/acme/shop/pull/${number}`;

export function createState(repo: Repo) {
  let serial = 100;
  const state = {
    repo,
    /** Whose token the action has. */
    viewer: bot('github-actions'),
    /** Everyone else can only read. The pull request is by `author`. */
    roles: { maintainer: 'write', admin: 'admin', lead: 'maintain' } as Record<string, string>,
    /** Fields that replace those of the pull request, such as `state` or `stack`. */
    pullFields: {} as object,
    comments: [] as Comment[],
    threads: [] as Thread[],
    reviews: [] as object[],
    drafts: [] as Comment[],
    reactions: [] as { id: number; content: string }[],
    statuses: [] as Record<string, string>[],
    /** The conversations of merged pull requests, which are numbered from 2. */
    merged: [] as Comment[][],
    artifacts: [] as string[],
    calls: [] as Call[],
    readOnly: false,
    canResolve: true,
    /** Puts a null into every GraphQL list. */
    nullNodes: false,
    rejectedPaths: [] as string[],
    /**
     * Overrides the response to a call, or holds it up. With `saved`, the call takes effect first. With `late`, it
     * takes effect a moment after the response.
     */
    fault: (_call: Call): Fault | Promise<Fault> => undefined,

    newComment: (author: Actor, body: string): Comment => ({ id: ++serial, body, author }),
    /** Comments in a thread, or else in the conversation. Returns the event that this starts. */
    addComment(login: string, body: string, thread?: Thread) {
      const { id } = push(thread?.replies ?? state.comments, state.newComment(person(login), body));
      const html_url = `${pullUrl(1)}#${thread ? 'discussion_r' : 'issuecomment-'}${id}`;
      const comment = { id, body, html_url, user: { login, type: 'User' }, in_reply_to_id: thread?.id };
      const about = thread ? { pull_request: state.pull() } : { issue: { number: 1, pull_request: {} } };
      const event = thread ? 'pull_request_review_comment' : 'issue_comment';
      return { event, payload: { action: 'created', comment, ...about } };
    },
    summaries: () =>
      state.comments.filter(({ author, body }) => author === state.viewer && body.includes('<!-- diffpool:summary')),
    summary: () => state.summaries().map(textOf).join('\n'),
    /** The state of the latest commit status of the head. */
    status(head = repo.id('feature')) {
      return state.statuses.findLast(({ sha }) => sha === head)?.state;
    },
    pull: (from = 'acme/shop') => ({
      number: 1,
      state: 'open',
      title: 'Weigh baskets',
      body: 'Adds weights.',
      user: { login: 'author' },
      base: { ref: 'main', sha: repo.id('main'), repo: { full_name: 'acme/shop' } },
      head: { ref: 'feature', sha: repo.id('feature'), repo: { full_name: from } },
      ...state.pullFields,
    }),
  };
  return state;
}

export type State = ReturnType<typeof createState>;

/** A comment without its hidden marker. */
export const textOf = ({ body }: Comment) => body.replace(/^<!--.*\n/, '');
/** The id of a thread's finding. */
export const idOf = ({ body }: Comment) => /\/diffpool dismiss (\w+)/.exec(body)?.[1];

export function push<T>(list: T[], item: T) {
  list.push(item);
  return item;
}
