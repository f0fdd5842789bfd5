// Text from a pull request or a model stays text: it cannot mention, link, load, hide or break out of anything.
import { oneLine, visible } from '../util/text.js';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };
const ZERO_WIDTH = '\u200b';

export function html(text: string): string {
  return text.replace(/[&<>"']/g, (char) => ENTITIES[char] ?? char);
}

function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(shortest, longest + 1));
}

// GitHub's parser does not pair up very long runs of backticks, so a fence must never have to be one.
const LONG_BACKTICK_RUN = /`{32}/g;

/** `<!--` is harmless inside code, but tools that read the raw text would mistake it for a hidden marker. */
function safeInCode(text: string): string {
  return text.replaceAll('<!--', `<${ZERO_WIDTH}!--`).replace(LONG_BACKTICK_RUN, `$&${ZERO_WIDTH}`);
}

export function codeSpan(text: string): string {
  const line = safeInCode(visible(text).replaceAll('\n', ' '));
  const fence = fenceFor(line, 1);
  const pad = /^`|`$|^$/.test(line) ? ' ' : '';
  return fence + pad + line + pad + fence;
}

/** A `suggestion` is applied as it stands, so it is left exactly as it is, or else shown as plain code. */
export function codeBlock(text: string, language = ''): string {
  const isSuggestion = language === 'suggestion';
  if (isSuggestion && text.search(LONG_BACKTICK_RUN) >= 0) return codeBlock(text);
  const code = isSuggestion ? text : safeInCode(text);
  const fence = fenceFor(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

function plain(text: string): string {
  return text
    .replace(/[&<>]/g, (char) => ENTITIES[char] ?? char)
    .replace(/[\\`*[\]|~$]|(?<!\S)#(?!\w)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&')
    .replace(/@(?=\S)|(#|\bGH-)(?=\d)|:(?=\/\/)|www(?=\.)/gi, `$&${ZERO_WIDTH}`);
}

/** One line of prose. Its `code` stays code. */
export function inline(text: string): string {
  const pieces = oneLine(text).split(/(?<!`)`([^`]+)`(?!`)/);
  const line = pieces.map((piece, index) => (index % 2 ? codeSpan(piece) : plain(piece))).join('');
  // Such a start could turn the line above into a heading or a table. A table splits code spans at each "|".
  return line.replace(/^=|^:(?=-)|^-(?! [^-])/, '\\$&');
}

export function tableCell(text: string): string {
  return plain(oneLine(text));
}

/** Paragraphs of prose. Code spans and fenced blocks are kept, and rebuilt so that each one is closed. */
export function prose(text: string): string {
  const pieces = visible(text).split(/^ {0,3}```.*\n([\s\S]*?)\n {0,3}```[ \t]*$/m);
  const paragraph = (piece: string): string => piece.trim().split('\n').map(inline).join('\n');
  return pieces
    .map((piece, index) => (index % 2 ? codeBlock(piece) : paragraph(piece)))
    .filter(Boolean)
    .join('\n\n');
}
