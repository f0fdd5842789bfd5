// Reads the reasons that people gave for dismissals on the repository's recently merged pull requests.
import * as z from 'zod';
import type { Lesson } from '../findings/lessons.js';
import { sleep } from '../util/clock.js';
import { messageOf } from '../util/errors.js';
import type { Runtime } from '../util/runtime.js';
import { COMMENT_FIELDS, type Comment, commentSchema, nodesOf } from './comment-query.js';
import { readState } from './markers.js';
import type { PullRequestRef } from './pull-request-history.js';

// The summary is written by the first review and edited afterwards, so it is among the first comments.
const QUERY = `query ($owner: String!, $repo: String!) {
  repository(owner: $owner, name: $repo) {
    pullRequests(states: MERGED, first: 30, orderBy: { field: UPDATED_AT, direction: DESC }) {
      nodes { url comments(first: 20) { nodes { ${COMMENT_FIELDS} } } }
    }
  }
}`;
const TIMEOUT_MS = 10_000;

const pullSchema = z.object({ url: z.string(), comments: z.object({ nodes: nodesOf(commentSchema) }) });
const responseSchema = z.object({ repository: z.object({ pullRequests: z.object({ nodes: nodesOf(pullSchema) }) }) });

/** Most recent first. If they cannot be read soon, the review goes on without them. */
export async function readLessons({ client, name }: PullRequestRef, runtime: Runtime): Promise<Lesson[]> {
  const { clock, log, redactor, signal } = runtime;
  const done = new AbortController();
  const timeout = sleep(clock, TIMEOUT_MS, AbortSignal.any([done.signal, signal]));
  try {
    // This query goes around the client's retries, so that its failure cannot delay the calls that matter.
    const response = await Promise.race([client.graphql(QUERY, client.repo), timeout]);
    if (!response) throw new Error('it took too long');
    const pulls = responseSchema.parse(response).repository.pullRequests.nodes;
    return redactor.redactAll(pulls.flatMap(({ url, comments }) => lessonsIn(name, url, comments.nodes)));
  } catch (error) {
    log.info(`Dismissals on earlier pull requests could not be read (${messageOf(error)}). The review goes on.`);
    return [];
  } finally {
    done.abort();
  }
}

/** Only state that we wrote and nobody edited counts, since only then was each dismissal allowed. */
function lessonsIn(name: string, pullUrl: string, comments: readonly Comment[]): Lesson[] {
  const states = comments.flatMap(({ ours, editedByOther, body }) =>
    ours && !editedByOther ? (readState(name, body) ?? []) : [],
  );
  return (states.at(-1)?.findings ?? []).flatMap(({ path, title, dismissedBy, dismissalUrl, reason, byRule }) => {
    const url = dismissalUrl?.startsWith(`${pullUrl}#`) ? dismissalUrl : pullUrl;
    return dismissedBy && reason && !byRule ? { path, title, reason, url } : [];
  });
}
