// Lists as people type them: with commas or new lines, dashes, quotes or brackets.

const SEPARATOR = /[,，、;；\r\n]/;
// The lookbehind keeps a long run of spaces inside the text from being scanned again at each space.
const QUOTES = /^[\s\u200b"'`“”‘’]+|(?<![\s\u200b"'`“”‘’])[\s\u200b"'`“”‘’]+$/g;

export function unquote(text: string): string {
  return text.replace(QUOTES, '');
}

function cleanItems(items: readonly string[]): string[] {
  const bare = items.map((item) => unquote(item.trim().replace(/^- +/, '')));
  return [...new Set(bare.filter(Boolean))];
}

/** The inside of a list typed as `[a, b]`, or else the text itself. */
function stripBrackets(text: string): string {
  const trimmed = text.trim();
  return pairBrackets(trimmed).get(0) === trimmed.length - 1 && trimmed[0] === '[' ? trimmed.slice(1, -1) : text;
}

export function splitNames(text: string): string[] {
  return cleanItems(splitOutsideBrackets(text).flatMap((item) => stripBrackets(item).split(SEPARATOR)));
}

export function splitKeys(text: string): string[] {
  return splitNames(text.replace(/\bBearer +|^ *- +/gim, '').replace(/\s/g, ','));
}

/** A separator inside the braces of `*.{js,ts}` belongs to the glob. */
export function splitGlobs(text: string): string[] {
  const items = cleanItems(splitOutsideBrackets(text)).flatMap((item) => {
    const inside = stripBrackets(item);
    if (inside === item) return [item];
    // `[id]` may be a list of one, or the name of a folder.
    return /^\[+[\w.-]+\]+$/.test(item) ? [item, inside] : splitOutsideBrackets(inside);
  });
  return cleanItems(items);
}

function splitOutsideBrackets(text: string): string[] {
  const pairs = pairBrackets(text);
  const items: string[] = [];
  let start = 0;
  for (let index = 0; index < text.length; index++) {
    const close = pairs.get(index);
    // Only a list, which is a whole item, may go on over several lines.
    const isList = close !== undefined && text[index] === '[' && /^[ \t]*([,;\r\n]|$)/.test(text.slice(close + 1));
    if (close !== undefined && (isList || !/[\r\n]/.test(text.slice(index, close)))) index = close;
    if (!SEPARATOR.test(text.charAt(index))) continue;
    items.push(text.slice(start, index));
    start = index + 1;
  }
  return [...items, text.slice(start)];
}

/** The position of the closing bracket or brace for each opening one that has a partner. */
function pairBrackets(text: string): Map<number, number> {
  const pairs = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: char, index } of text.matchAll(/[[\]{}]/g)) {
    const last = open.at(-1) ?? -1;
    if (char === '[' || char === '{') open.push(index);
    else if (text[last] === (char === ']' ? '[' : '{')) pairs.set(open.pop() ?? last, index);
  }
  return pairs;
}
