// The words with which Chat and Messages servers end a reply.
import { parseJson } from '../../util/json.js';
import type { ReplyEnd } from '../adapters/adapter.js';

const ROWS: [RegExp, ReplyEnd][] = [
  [/^(stop|stop_sequence|end|end_turn|eos|eos_token)$/i, 'complete'],
  [/length|max_(output_)?tokens|context_window/i, 'cut-off'],
  [/filter|refusal|safety|sensitive|guardrail|recitation|prohibited|blocklist/i, 'refused'],
  [
    /error|fail|abort|cancel|interrupt|time_?out|deadline|insufficient|overload|malformed|pause|tool|function/i,
    'broken',
  ],
];

/** An unknown word counts as a normal ending only if the text holds a whole JSON object, with no repair needed. */
export function readFinishReason(reason: string, text: string): ReplyEnd {
  const known = ROWS.find(([word]) => word.test(reason))?.[1];
  if (known) return known;
  return parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)) ? 'complete' : 'broken';
}
