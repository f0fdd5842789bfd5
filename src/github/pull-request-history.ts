// Tells from a pull request's comments what earlier runs posted and what people decided, and how far to trust it.
import type { Decision, Person } from '../findings/decisions.js';
import { isClosedByPerson, transition } from '../findings/states.js';
import { type History, postedFindings, type Thread } from '../history/history.js';
import type { StoredState } from '../history/stored-state.js';
import type { GitHubClient } from './client.js';
import { readCommand, readDismissArguments } from './commands.js';
import { type Comment, type PullRequestComments, type RawThread, readComments } from './comment-query.js';
import { isSummary, readAnswer, readFinding, readState } from './markers.js';
import type { TriggerComment } from './trigger.js';

export interface FindingThread extends Thread {
  readonly nodeId: string;
  readonly commentId: number;
  /** False when an earlier token posted it. Such a comment is never edited. */
  readonly ours: boolean;
  /** The comment without its marker. */
  readonly text: string;
  readonly replies: readonly Comment[];
  /** Whether the token can resolve it, or reopen it if it is resolved. */
  readonly canToggle: boolean;
}

export interface PullRequestHistory extends History, Pick<PullRequestComments, 'head' | 'comments'> {
  /** The first thread of each finding. */
  readonly threads: readonly FindingThread[];
  /** Later threads of the same findings, which runs that raced have posted. */
  readonly repeatedThreads: readonly FindingThread[];
  /** Every thread's comments, those of other people included. */
  readonly allThreads: readonly (readonly Comment[])[];
  /** Oldest first. There are several only if runs raced. */
  readonly summaryIds: readonly number[];
  person(login: string): Promise<Person>;
}

export interface PullRequestRef {
  readonly client: GitHubClient;
  readonly number: number;
  readonly name: string;
  /** The comment that started this run. GitHub may not list it yet. */
  readonly comment?: TriggerComment;
  accessOf(login: string): Promise<Person['access']>;
}

/** The thread that begins with this comment, if it holds one of our findings. */
export function threadAt(history: PullRequestHistory, commentId: number | undefined): FindingThread | undefined {
  return [...history.threads, ...history.repeatedThreads].find((thread) => thread.commentId === commentId);
}

type PersonOf = PullRequestHistory['person'];

export async function readPullRequestHistory(ref: PullRequestRef): Promise<PullRequestHistory> {
  const { head, author, comments, threads: rawThreads } = await readComments(ref.client, ref.number);
  const person: PersonOf = async (login) => ({
    login,
    access: await ref.accessOf(login),
    isAuthor: login.toLowerCase() === author?.toLowerCase(),
  });
  const summaries = comments.filter(
    ({ ours, body, editedByOther }) => ours && isSummary(ref.name, body, editedByOther),
  );
  const summary = summaries.at(-1);
  const state = summary && !summary.editedByOther ? readState(ref.name, summary.body) : undefined;

  const all = (await Promise.all(rawThreads.map((thread) => findingThread(ref.name, thread, state, person)))).flat();
  const firstById = new Map(all.toReversed().map((thread) => [thread.finding.id, thread]));
  const threads = all.filter((thread) => firstById.get(thread.finding.id) === thread);
  const history = {
    head,
    comments,
    state,
    threads,
    repeatedThreads: all.filter((thread) => firstById.get(thread.finding.id) !== thread),
    allThreads: rawThreads.map((thread) => thread.comments.nodes),
    summaryIds: summaries.map(({ id }) => id),
    person,
  };
  return { ...history, decisions: await readDecisions(ref, history) };
}

async function findingThread(
  name: string,
  thread: RawThread,
  state: StoredState | undefined,
  person: PersonOf,
): Promise<FindingThread[]> {
  const [first, ...replies] = thread.comments.nodes;
  const posted = first && readFinding(name, first.body, first.editedByOther);
  if (!posted) return [];
  if (!first.ours) {
    // After a switch of token, the earlier token's open threads are taken over, so that they are not posted again.
    const isWanted = !thread.isResolved || state?.findings.some(({ id }) => id === posted.finding.id);
    if (!isWanted || (!first.byBot && (await person(first.author)).access === 'read')) return [];
  }
  // Anyone who can edit a comment can change its marker, so such a marker cannot keep a finding closed.
  const isTrusted = first.ours && !first.editedByOther;
  const untrusted = isClosedByPerson(posted.finding) ? transition(posted.finding, 'reopen') : posted.finding;
  const resolver = thread.isResolved ? thread.resolvedBy?.login : undefined;
  return [
    {
      finding: isTrusted ? posted.finding : { ...untrusted, evidenceHash: undefined },
      text: posted.text,
      url: first.url,
      ours: first.ours,
      replies,
      resolved: thread.isResolved,
      resolvedBy: resolver && !resolver.endsWith('[bot]') ? await person(resolver) : undefined,
      nodeId: thread.id,
      commentId: first.id,
      canToggle: thread.isResolved ? thread.viewerCanUnresolve : thread.viewerCanResolve,
    },
  ];
}

async function readDecisions(
  { name, comment: started }: PullRequestRef,
  history: Omit<PullRequestHistory, 'decisions'>,
): Promise<Decision[]> {
  const known = new Set(postedFindings(history).map(({ id }) => id));
  const threads = [...history.threads, ...history.repeatedThreads];
  const findingIds = new Map(threads.map(({ commentId, finding }) => [commentId, finding.id]));
  const listed = [
    ...history.comments.map((comment) => ({ ...comment, thread: undefined })),
    ...history.allThreads.flatMap((comments) => comments.map((comment) => ({ ...comment, thread: comments[0]?.id }))),
  ].filter(({ editedByOther }) => !editedByOther);
  const said = [...listed, ...(started ? [{ ...started, ours: false, byBot: false }] : [])];

  const decisions: Decision[] = [];
  for (const { id, url, body, author, ours, byBot, thread } of said.sort((a, b) => a.id - b.id)) {
    const comment = { id, url, inThread: thread !== undefined };
    const findingId = thread === undefined ? undefined : findingIds.get(thread);
    const withdrawn = ours ? readAnswer(name, body)?.withdrawn : undefined;
    if (withdrawn && findingId) {
      const by = await history.person(withdrawn.by);
      decisions.push({ event: 'withdraw', id: findingId, by, reason: withdrawn.reason, comment });
    }
    const command = byBot ? undefined : readCommand(body);
    if (command?.verb !== 'dismiss') continue;
    const { ids, reason } = readDismissArguments(command.text, known, findingId);
    for (const dismissed of ids) {
      decisions.push({ event: 'dismiss', id: dismissed, by: await history.person(author), reason, comment });
    }
  }
  return decisions;
}
