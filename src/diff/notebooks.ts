// A notebook's outputs are mostly images and tables, which can cost far more tokens than its code.
import { parseJson } from '../util/json.js';
import { extensionOf } from './paths.js';

// Members that running a notebook writes, by their path of keys. Format 3 keeps its cells in worksheets.
const HIDDEN =
  /^(worksheets\/)?cells\/(outputs|attachments|execution_count|prompt_number|metadata\/(execution|ExecuteTime|executionInfo|outputId))$|^metadata\/widgets$/;
const MAX_KEY_DEPTH = 6;

export function isNotebook(path: string): boolean {
  return extensionOf(path) === 'ipynb';
}

/**
 * The text of a Jupyter notebook without its outputs, or undefined for any other file. Every line keeps its number:
 * those that held only outputs are blank.
 */
export function withoutOutputs(path: string, text: string): string | undefined {
  if (!isNotebook(path) || parseJson(text) === undefined) return undefined;
  let shown = '';
  let position = 0;
  for (const { start, end } of hiddenMembers(text)) {
    shown += text.slice(position, start) + text.slice(start, end).replace(/[^\n]+/g, '');
    position = end;
  }
  return shown + text.slice(position);
}

/** Where each hidden member of valid JSON starts and ends, with its key and its comma. */
function* hiddenMembers(json: string): Generator<{ start: number; end: number }> {
  // The current key of each open object, and an empty string for each open array.
  const keys: string[] = [];
  let hidden: { start: number; depth: number } | undefined;
  let string = { start: 0, end: 0 };
  for (let index = 0; index < json.length; index++) {
    const char = json[index];
    if (char === '"') {
      string = { start: index, end: closingQuote(json, index) };
      index = string.end;
    } else if (char === '{' || char === '[') {
      keys.push('');
    } else if (char === ':' && !hidden && keys.length <= MAX_KEY_DEPTH) {
      keys[keys.length - 1] = json.slice(string.start + 1, string.end);
      if (HIDDEN.test(keys.filter(Boolean).join('/'))) hidden = { start: string.start, depth: keys.length };
    } else if (char === ',' || char === '}' || char === ']') {
      if (hidden?.depth === keys.length) {
        yield { start: hidden.start, end: char === ',' ? index + 1 : index };
        hidden = undefined;
      }
      if (char !== ',') keys.pop();
    }
  }
}

function closingQuote(json: string, opening: number): number {
  let index = opening + 1;
  while (json[index] !== '"') index += json[index] === '\\' ? 2 : 1;
  return index;
}
