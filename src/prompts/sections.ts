// The parts that a request's messages are made of.
import type { Excerpt } from '../context/excerpts.js';
import type { RequestedCode } from '../context/requested-code.js';
import { visible } from '../util/text.js';
import { formatChanges, formatExcerpts, type ShownChange } from './format-code.js';

/** A heading and its text. A section without text is left out. */
export type Section = [string, string | false | undefined];

export const NO_MORE_CODE = 'No more code can be shown. Give your full answer now, without "need".';

export function joinSections(sections: readonly Section[]): string {
  return sections.flatMap(([heading, text]) => (text ? `## ${heading}\n${text}` : [])).join('\n\n');
}

/** Marks every line of untrusted prose, so that none can pass for one of our headings. */
export function blockQuote(text: string): string {
  return text && visible(text).replace(/^/gm, '> ');
}

export function codeSections(
  heading: string,
  changes: readonly ShownChange[],
  excerpts: readonly Excerpt[],
): Section[] {
  const elsewhere = excerpts.filter(({ path }) => !changes.some(({ file }) => file.path === path));
  return [
    [heading, formatChanges(changes, excerpts)],
    ['Context, as it is after the change: not under review (untrusted)', formatExcerpts(elsewhere)],
  ];
}

/** The message that answers a reply's "need". */
export function followUpMessage(
  { excerpts, notes }: Pick<RequestedCode, 'excerpts' | 'notes'>,
  mayAsk: boolean,
): string {
  const next = mayAsk
    ? 'Give your full answer now, or ask once more if a suspicion still depends on it.'
    : NO_MORE_CODE;
  return joinSections([
    [
      'Context that you asked for, as it is after the change (untrusted; lines shown above are not repeated)',
      formatExcerpts(excerpts),
    ],
    ['Notes on what you asked for', notes.map(({ item, note }) => `- ${JSON.stringify(item)}: ${note}`).join('\n')],
    ['Your answer', next],
  ]);
}
