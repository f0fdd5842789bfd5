// The hidden first line by which a comment is known as ours, and what it carries.
import { type TrackedFinding, trackedFindingSchema } from '../findings/tracked-finding.js';
import { pack, type StoredState, stateSchema, unpack } from '../history/stored-state.js';

type Kind = 'summary' | 'finding';

const FIXED_NOTE = /^\*\*Fixed\*\* in [0-9a-f]+\.\s*/;

const opening = (kind: Kind, name: string): string => `<!-- diffpool:${kind}:${encodeURIComponent(name)} `;

/** Only a marker at the very start counts, since anything later may be quoted text. */
function split(kind: Kind, name: string, body: string): { packed: string; text: string } | undefined {
  const start = opening(kind, name);
  const end = body.indexOf(' -->');
  return body.startsWith(start) && end >= 0
    ? { packed: body.slice(start.length, end), text: body.slice(end + 4).trimStart() }
    : undefined;
}

export function summaryBody(name: string, state: StoredState, text: string): string {
  return `${opening('summary', name)}${pack(state)} -->\n${text}`;
}

/** Someone's edit may have pushed the marker down. */
export function isSummary(name: string, body: string, editedByOther: boolean): boolean {
  return editedByOther ? body.includes(opening('summary', name)) : body.startsWith(opening('summary', name));
}

export function readState(name: string, body: string): StoredState | undefined {
  return unpack(split('summary', name, body)?.packed ?? '', stateSchema);
}

/** The comment's own text stands in for the finding's body. */
export function findingBody(name: string, tracked: TrackedFinding, text: string): string {
  return `${opening('finding', name)}${pack({ ...tracked, body: '', placement: 'inline' })} -->\n${text}`;
}

export function readFinding(
  name: string,
  body: string,
  editedByOther: boolean,
): { finding: TrackedFinding; markedFixed: boolean; text: string } | undefined {
  const parts = split(
    'finding',
    name,
    editedByOther ? body.slice(Math.max(0, body.indexOf(opening('finding', name)))) : body,
  );
  const finding = parts && unpack(parts.packed, trackedFindingSchema);
  if (!finding) return undefined;
  const text = parts.text.replace(FIXED_NOTE, '');
  const said = text
    .split(/\r?\n\r?\n/)
    .slice(1, -1)
    .join('\n\n');
  return { finding: { ...finding, body: said }, markedFixed: finding.state === 'fixed' && !editedByOther, text };
}

export function withFixedNote(text: string, commit: string | undefined): string {
  return commit ? `**Fixed** in ${commit.slice(0, 7)}.\n\n${text}` : text;
}
