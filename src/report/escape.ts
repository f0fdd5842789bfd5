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

// Harmless inside code, but tools that read the raw text would mistake it for the start of a hidden marker.
const withoutMarkers = (text: string): string => text.replaceAll('<!--', `<${ZERO_WIDTH}!--`);

export function codeSpan(text: string): string {
  const line = withoutMarkers(visible(text).replaceAll('\n', ' '));
  const fence = fenceFor(line, 1);
  const pad = /^`|`$|^$/.test(line) ? ' ' : '';
  return fence + pad + line + pad + fence;
}

/** A `suggestion` is applied as it stands, so it is left exactly as it is. */
export function codeBlock(text: string, language = ''): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${language === 'suggestion' ? text : withoutMarkers(text)}\n${fence}`;
}

function plain(text: string): string {
  return text
    .replace(/[&<>]/g, (char) => ENTITIES[char] ?? char)
    .replace(/[\\`*[\]|~$]|(?<!\S)#(?!\w)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&')
    .replace(/@(?=\w)|#(?=\d)|:(?=\/\/)|\bwww(?=\.)/gi, `$&${ZERO_WIDTH}`);
}

/** One line of prose. Its `code` stays code. */
export function inline(text: string): string {
  const pieces = oneLine(text).split(/(?<!`)`([^`]+)`(?!`)/);
  return pieces
    .map((piece, index) => (index % 2 ? codeSpan(piece) : plain(piece)))
    .join('')
    .replace(/^=|^-(?! [^-])/, '\\$&');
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
