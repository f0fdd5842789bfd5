import { messageOf } from '../util/errors.js';
import type { Log } from '../util/log.js';
import type { Comment } from './comment-query.js';
import { withoutOwnDraft } from './drafts.js';
import { GitHubError } from './errors.js';
import { type Answer, answerBody, readAnswer } from './markers.js';
import { type PullRequestHistory, type PullRequestRef, readPullRequestHistory } from './pull-request-history.js';
import type { TriggerComment } from './trigger.js';

const MAX_ANSWERS_IN_THREAD = 5;

/** Answers the comment that started a run, once, where it was made. */
export class Responder {
  /** Set once GitHub has refused a write for lack of permission. */
  isForbidden = false;

  constructor(
    private readonly ref: PullRequestRef,
    private readonly comment: TriggerComment,
    private readonly log: Log,
  ) {}

  /** False if the comment has its answer, or its thread has had enough of them. */
  mayAnswer(history: PullRequestHistory): boolean {
    const answers = this.#answers(history);
    const isFull = this.comment.thread !== undefined && answers.length >= MAX_ANSWERS_IN_THREAD;
    return !isFull && !answers.some(({ to }) => to === this.comment.id);
  }

  async react(content: '+1' | 'eyes' | 'confused'): Promise<void> {
    const { client } = this.ref;
    const { reactions } = client.octokit.rest;
    const create =
      this.comment.thread === undefined ? reactions.createForIssueComment : reactions.createForPullRequestReviewComment;
    const reaction = { ...client.repo, comment_id: this.comment.id, content };
    await client.write(() => create(reaction), { retry: false }).catch((error) => this.#failed(error));
  }

  /** Says why nothing happened. Where no more can be said, it reacts. */
  async refuse(history: PullRequestHistory | undefined, text: string): Promise<void> {
    await (history && this.mayAnswer(history) ? this.answer(text) : this.react('confused'));
  }

  /** `text` is Markdown. Returns whether it was posted. */
  async answer(text: string, withdrawn?: Answer['withdrawn']): Promise<boolean> {
    const { ref } = this;
    const { client, name, number } = ref;
    const { id, thread } = this.comment;
    const { issues, pulls } = client.octokit.rest;
    const comment = { ...client.repo, body: answerBody(name, { to: id, withdrawn }, text) };
    const create = (): Promise<unknown> =>
      thread === undefined
        ? issues.createComment({ ...comment, issue_number: number })
        : pulls.createReplyForReviewComment({ ...comment, pull_number: number, comment_id: thread });
    const wasSaved = async (): Promise<boolean> =>
      this.#answers(await readPullRequestHistory(ref)).some(({ to }) => to === id);
    try {
      await withoutOwnDraft(ref, () => client.write(create, { wasSaved }));
      return true;
    } catch (error) {
      this.#failed(error);
      return false;
    }
  }

  #answers({ comments, allThreads }: PullRequestHistory): Answer[] {
    const { thread } = this.comment;
    const nearby: readonly Comment[] =
      thread === undefined ? comments : (allThreads.find(([first]) => first?.id === thread) ?? []);
    return nearby.flatMap(({ ours, body }) => (ours ? (readAnswer(this.ref.name, body) ?? []) : []));
  }

  #failed(error: unknown): void {
    this.isForbidden = error instanceof GitHubError && error.forbidden;
    if (this.isForbidden) this.log.info('The token may not answer the comment.');
    else this.log.warn(`The comment could not be answered (${messageOf(error)}).`);
  }
}
