// The Markdown of the comment that starts a finding's thread.
import type { TrackedFinding } from '../findings/tracked-finding.js';
import { shorten } from '../util/text.js';
import { paragraphs, severityLabel } from './comments.js';
import { codeBlock, codeSpan, inline, prose } from './escape.js';
import type { ReportedFinding } from './report.js';
import { findingNote, shortId } from './wording.js';

// Escaping can make a text five times as long, and a comment holds 65,536 characters.
const MAX_BODY_CHARS = 7000;
const STATE_NOTE = /^\*\*(Fixed|Dismissed|Withdrawn|Obsolete|Still open)\b.*\s*/;
const FOOTER = /\n\n<sub>[^\n]*<\/sub>\s*$/;
const UNVERIFIED_NOTE = /(?<=<sub>)Unverified: [^.\n]*\. /;

export function threadComment(finding: ReportedFinding, answersReplies: boolean): string {
  const { suggestion } = finding;
  const note = findingNote(finding);
  const ways = `${answersReplies ? 'Reply here, resolve' : 'Resolve'} this thread, or comment \`/diffpool dismiss ${finding.id} REASON\``;
  return paragraphs(
    `${severityLabel(finding)}: ${inline(finding.title)}`,
    prose(shorten(finding.body, MAX_BODY_CHARS)),
    suggestion && codeBlock(suggestion.code, suggestion.oneClick ? 'suggestion' : ''),
    `<sub>${note ? `${inline(note)} ` : ''}Not a problem? ${ways}.</sub>`,
  );
}

/** A posted comment, brought up to date. `posted` is the finding as the comment shows it. */
export function updatedComment(text: string, posted: TrackedFinding, current: TrackedFinding): string {
  const addition = current.body.startsWith(posted.body) ? current.body.slice(posted.body.length).trim() : '';
  let updated = withoutStateNote(text).replace(severityLabel(posted), severityLabel(current));
  if (addition) updated = updated.replace(FOOTER, (footer) => `\n\n${prose(addition)}${footer}`);
  if (!current.unverified) updated = updated.replace(UNVERIFIED_NOTE, '');
  if (current.state !== 'open') updated = updated.replace(/^(`{3,})suggestion(?=\r?$)/gm, '$1');
  return paragraphs(stateNote(current), updated);
}

/** The fix that a posted comment suggests. It is the one code block that is not part of the finding's `body`. */
export function suggestionIn(text: string, body: string): string | undefined {
  const blocks = [...text.matchAll(/^(`{3,})\w*\r?\n(.*?)\r?\n\1\r?$/gms)].map(([, , code = '']) => code);
  return blocks.findLast((code) => !body.includes(code));
}

export function withoutStateNote(text: string): string {
  return text.replace(STATE_NOTE, '');
}

function stateNote({ id, state, fixedIn = '', dismissedBy, reason, stillOpen }: TrackedFinding): string | undefined {
  const because = reason ? `: ${inline(shorten(reason, 300))}` : '.';
  const dismiss = `comment \`/diffpool dismiss ${id} REASON\``;
  const stillOpenNotes = {
    'fix-claimed': '**Still open** until its changed lines have been reviewed.',
    'not-fixed': `**Still open.** The lines changed, but the defect is still there. If it is not a problem, ${dismiss}.`,
    'not-allowed': '**Still open.** The `dismiss-by` rule does not let the person who resolved this thread dismiss it.',
    moved: `**Still open.** Its code moved to a file that is not reviewed. If it is not a problem, ${dismiss}.`,
  };
  return {
    open: stillOpen && stillOpenNotes[stillOpen],
    fixed: `**Fixed** in ${shortId(fixedIn)}.`,
    dismissed: `**Dismissed** by ${codeSpan(dismissedBy ?? '')}${because}`,
    withdrawn: dismissedBy ? `**Withdrawn** after a reply from ${codeSpan(dismissedBy)}.` : `**Withdrawn**${because}`,
    obsolete: `**Obsolete**${because}`,
  }[state];
}
