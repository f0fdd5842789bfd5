// The hidden first line that identifies a comment as ours and carries its stored data.
import * as z from 'zod';
import { type TrackedFinding, trackedFindingSchema } from '../findings/tracked-finding.js';
import { pack, type StoredState, stateSchema, unpack } from '../history/stored-state.js';
import { withoutStateNote } from '../report/thread-comment.js';

type Kind = 'summary' | 'finding' | 'answer';

const answerSchema = z.object({
  /** The id of the comment that it answers. */
  to: z.number(),
  /** Set when it withdraws its thread's finding: whose reply was accepted, and what they wrote. */
  withdrawn: z.object({ by: z.string(), reason: z.string() }).optional(),
});
export type Answer = z.output<typeof answerSchema>;

const markerStart = (kind: Kind, name: string): string => `<!-- diffpool:${kind}:${encodeURIComponent(name)} `;

/** Whether a comment was written by diffpool, under any name. */
export function hasMarker(body: string): boolean {
  return body.startsWith('<!-- diffpool:');
}

/** Only a marker at the very start counts, since anything later may be quoted text. */
function parseMarker(kind: Kind, name: string, body: string): { packed: string; text: string } | undefined {
  const start = markerStart(kind, name);
  const end = body.indexOf(' -->');
  return body.startsWith(start) && end >= 0
    ? { packed: body.slice(start.length, end), text: body.slice(end + 4).trimStart() }
    : undefined;
}

function withMarker(kind: Kind, name: string, data: object, text: string): string {
  return `${markerStart(kind, name)}${pack(data)} -->\n${text}`;
}

export function summaryBody(name: string, state: StoredState, text: string): string {
  return withMarker('summary', name, state, text);
}

/** Someone's edit may have pushed the marker down. */
export function isSummary(name: string, body: string, editedByOther: boolean): boolean {
  return editedByOther ? body.includes(markerStart('summary', name)) : body.startsWith(markerStart('summary', name));
}

export function readState(name: string, body: string): StoredState | undefined {
  return unpack(parseMarker('summary', name, body)?.packed ?? '', stateSchema);
}

export function findingBody(name: string, tracked: TrackedFinding, text: string): string {
  return withMarker('finding', name, { ...tracked, placement: 'inline' }, text);
}

export function readFinding(
  name: string,
  body: string,
  editedByOther: boolean,
): { finding: TrackedFinding; text: string } | undefined {
  const from = editedByOther ? Math.max(0, body.indexOf(markerStart('finding', name))) : 0;
  const parts = parseMarker('finding', name, body.slice(from));
  const finding = parts && unpack(parts.packed, trackedFindingSchema);
  if (!finding) return undefined;
  // In format 1 the body is not in the marker. It stands between the title and the footer.
  const shownBody = withoutStateNote(parts.text)
    .split(/\r?\n\r?\n/)
    .slice(1, -1)
    .join('\n\n');
  return { finding: { ...finding, body: finding.body || shownBody }, text: parts.text };
}

export function answerBody(name: string, answer: Answer, text: string): string {
  return withMarker('answer', name, answer, text);
}

export function readAnswer(name: string, body: string): (Answer & { text: string }) | undefined {
  const parts = parseMarker('answer', name, body);
  const answer = parts && unpack(parts.packed, answerSchema);
  return answer && { ...answer, text: parts.text };
}
