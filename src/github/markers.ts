// The hidden first line that identifies a comment as ours and carries its stored data.
import { type TrackedFinding, trackedFindingSchema } from '../findings/tracked-finding.js';
import { pack, type StoredState, stateSchema, unpack } from '../history/stored-state.js';

type Kind = 'summary' | 'finding';

const FIXED_NOTE = /^\*\*Fixed\*\* in [0-9a-f]+\.\s*/;

const markerStart = (kind: Kind, name: string): string => `<!-- diffpool:${kind}:${encodeURIComponent(name)} `;

/** Only a marker at the very start counts, since anything later may be quoted text. */
function parseMarker(kind: Kind, name: string, body: string): { packed: string; text: string } | undefined {
  const start = markerStart(kind, name);
  const end = body.indexOf(' -->');
  return body.startsWith(start) && end >= 0
    ? { packed: body.slice(start.length, end), text: body.slice(end + 4).trimStart() }
    : undefined;
}

export function summaryBody(name: string, state: StoredState, text: string): string {
  return `${markerStart('summary', name)}${pack(state)} -->\n${text}`;
}

/** Someone's edit may have pushed the marker down. */
export function isSummary(name: string, body: string, editedByOther: boolean): boolean {
  return editedByOther ? body.includes(markerStart('summary', name)) : body.startsWith(markerStart('summary', name));
}

export function readState(name: string, body: string): StoredState | undefined {
  return unpack(parseMarker('summary', name, body)?.packed ?? '', stateSchema);
}

/** The marker leaves out the finding's body, which is read back from the comment's text. */
export function findingBody(name: string, tracked: TrackedFinding, text: string): string {
  return `${markerStart('finding', name)}${pack({ ...tracked, body: '', placement: 'inline' })} -->\n${text}`;
}

export function readFinding(
  name: string,
  body: string,
  editedByOther: boolean,
): { finding: TrackedFinding; markedFixed: boolean; text: string } | undefined {
  const parts = parseMarker(
    'finding',
    name,
    editedByOther ? body.slice(Math.max(0, body.indexOf(markerStart('finding', name)))) : body,
  );
  const finding = parts && unpack(parts.packed, trackedFindingSchema);
  if (!finding) return undefined;
  const text = parts.text.replace(FIXED_NOTE, '');
  const findingText = text
    .split(/\r?\n\r?\n/)
    .slice(1, -1)
    .join('\n\n');
  return { finding: { ...finding, body: findingText }, markedFixed: finding.state === 'fixed' && !editedByOther, text };
}

export function withFixedNote(text: string, commit: string | undefined): string {
  return commit ? `**Fixed** in ${commit.slice(0, 7)}.\n\n${text}` : text;
}
