import * as z from 'zod';
import { messageOf } from '../util/errors.js';
import { COMMENT_FIELDS, commentSchema, nodesOf } from './comment-query.js';
import type { PullRequestRef } from './pull-request-history.js';

const QUERY = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $number) {
    reviews(first: 10, states: PENDING) { nodes { ${COMMENT_FIELDS} } }
  } }
}`;

const draftsSchema = z.object({
  repository: z.object({ pullRequest: z.object({ reviews: z.object({ nodes: nodesOf(commentSchema) }) }) }),
});

/** An unsubmitted review blocks its account's reviews and replies. A bot's is deleted; a person's may be their work. */
export async function withoutOwnDraft({ client, number }: PullRequestRef, write: () => Promise<void>): Promise<void> {
  try {
    await write();
  } catch (error) {
    if (!/one pending review/i.test(messageOf(error))) throw error;
    const response = await client.read(() => client.graphql(QUERY, { ...client.repo, number }));
    const draft = draftsSchema.parse(response).repository.pullRequest.reviews.nodes.find(({ ours }) => ours);
    if (!draft?.byBot) throw error;
    const review = { ...client.repo, pull_number: number, review_id: draft.id };
    await client.write(() => client.octokit.rest.pulls.deletePendingReview(review));
    await write();
  }
}
