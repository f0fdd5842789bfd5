const CONTROLS = /[^\P{Cc}\t\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Replaces control characters, line separators and bidirectional overrides with visible symbols. */
export function visible(text: string): string {
  return text.replace(CONTROLS, (char) => {
    const code = char.charCodeAt(0);
    return code < 32 ? String.fromCharCode(0x2400 + code) : `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`;
  });
}

export function oneLine(text: string): string {
  return visible(text.replace(/\s+/g, ' ').trim());
}

/** A path that stays on one line: as it is, or as a JSON string when it has unusual characters. */
export function displayPath(path: string): string {
  return /[\p{Cc}\u2028\u2029]|^\s|\s$/u.test(path) ? visible(JSON.stringify(path)) : visible(path);
}

export function shorten(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, Math.max(0, maxLength - 1)).replace(/\p{Cs}$/u, '')}…`;
}

/** A number with thousands separators. `toLocaleString` would first spend 15 ms loading its tables. */
export function grouped(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function count(amount: number, noun: string): string {
  return `${grouped(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Code with its whitespace collapsed, for comparison. */
export function squeeze(code: string): string {
  return code.replace(/\s+/g, ' ').trim();
}

/** The width of a line's indentation, or Infinity for a blank line. */
export function indentOf(line: string): number {
  const width = line.search(/\S/);
  return width < 0 ? Number.POSITIVE_INFINITY : width;
}

/** The share of their words that two texts have in common, from 0 to 1. */
export function similarity(a: string, b: string): number {
  const left = wordsIn(a);
  const right = wordsIn(b);
  const shared = [...left].filter((word) => right.has(word)).length;
  return shared / Math.max(1, left.size + right.size - shared);
}

/** The number of line breaks, without splitting the text. */
export function countLines(text: string | Buffer): number {
  let lines = 0;
  const next = (from: number): number => (typeof text === 'string' ? text.indexOf('\n', from) : text.indexOf(10, from));
  for (let index = next(0); index >= 0; index = next(index + 1)) lines++;
  return lines;
}

export function wordsIn(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}_]+/gu));
}

/** An amount below a cent keeps enough digits not to read as zero. */
export function dollars(amount: number): string {
  return `$${amount > 0 && amount < 0.01 ? amount.toPrecision(1) : amount.toFixed(2)}`;
}
