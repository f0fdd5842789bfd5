// Extracts the JSON from a reply that has fences, prose or reasoning around it.
import { jsonrepair } from 'jsonrepair';
import { parseJson } from '../util/json.js';

const REASONING_START = /^\s*(<think(ing)?>|\[THINK\])/i;
const REASONING_END = /<\/think(ing)?>|\[\/THINK\]/i;
const OPENING = /\{\s*(?:["'“]|(?:findings|need|verdict|reason|stance)\b)|\[\s*\{/g;
const MAX_CANDIDATES = 50;

/** The JSON values in a reply, in order. An unclosed one is not repaired, since that would hide a cut-off reply. */
export function jsonValuesIn(reply: string): unknown[] {
  const whole = parseJson(reply.trim().replace(/^```\w*|```$/g, ''));
  if (whole !== undefined) return [whole];
  const end = reasoningEnd(reply);
  if (!end && REASONING_START.test(reply)) return [];
  const answer = end ? reply.slice(end.index + end[0].length) : reply;

  const values: unknown[] = [];
  const opening = new RegExp(OPENING);
  for (
    let match = opening.exec(answer), tried = 0;
    match && tried < MAX_CANDIDATES;
    match = opening.exec(answer), tried++
  ) {
    const close = closingIndex(answer, match.index);
    // If the answer is cut off, what came before it is ignored too, since that may have been an example.
    if (close < 0 && /^(\{\s*["']?(findings|verdict|reason)|\[)/.test(answer.slice(match.index, match.index + 40)))
      return [];
    if (close < 0) continue;
    values.push(repair(answer.slice(match.index, close + 1)));
    opening.lastIndex = close + 1;
  }
  return values;
}

/** The opening tag may be missing. A closing one inside the JSON is only quoted code. */
function reasoningEnd(reply: string): RegExpExecArray | undefined {
  const end = REASONING_END.exec(reply) ?? undefined;
  const start = reply.search(OPENING);
  const quoted =
    end && !REASONING_START.test(reply) && start >= 0 && start < end.index && closingIndex(reply, start) > end.index;
  return quoted ? undefined : end;
}

function closingIndex(text: string, start: number): number {
  let depth = 0;
  let quote: string | undefined;
  for (let at = start; at < text.length; at++) {
    const char = text.charAt(at);
    if (quote) {
      if (char === '\\') at++;
      else if (char === quote) quote = undefined;
    } else if (char === '"' || (char === "'" && !/\w/.test(text.charAt(at - 1)))) quote = char;
    else if (char === '{' || char === '[') depth++;
    else if ((char === '}' || char === ']') && --depth === 0) return at;
  }
  return -1;
}

function repair(text: string): unknown {
  try {
    return parseJson(text) ?? JSON.parse(jsonrepair(text));
  } catch {
    return undefined;
  }
}
