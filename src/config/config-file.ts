import { isMap, isScalar, LineCounter, parseDocument } from 'yaml';
import { messageOf } from '../util/errors.js';
import { LIMITS } from '../util/limits.js';
import { describeIssue } from './messages.js';
import { canonicalName, normalizeKeys } from './parsers.js';
import { type Config, configSchema } from './schema.js';

export type ParsedConfig = { config: Config } | { problem: string; line: number };

/** `text` is undefined for a file that was too large to read. */
export function parseConfig(text: string | undefined): ParsedConfig {
  if (text === undefined) return { problem: `it is over ${LIMITS.configBytes / 1024} KB. Shorten it.`, line: 1 };
  if (text.includes('\0')) return { problem: 'it is not UTF-8 text. Save it as UTF-8.', line: 1 };
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  // Text copied from a web page can contain no-break spaces, which YAML does not treat as spaces.
  const document = parseDocument(text.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' '), {
    lineCounter,
    prettyErrors: false,
    logLevel: 'silent',
  });
  const [error] = document.errors;
  if (error) return { problem: `${error.message}. Fix the YAML syntax.`, line: lineAt(error.pos[0]) };

  const lines = new Map<string, number>();
  for (const { key } of isMap(document.contents) ? document.contents.items : []) {
    if (!isScalar(key)) continue;
    const name = canonicalName(String(key.value));
    const line = lineAt(key.range?.[0]);
    if (lines.has(name)) return { problem: `"${name}" is set twice. Keep one.`, line };
    lines.set(name, line);
  }

  try {
    const parsed = configSchema.safeParse(normalizeKeys(document.toJS() ?? {}));
    if (parsed.success) return { config: parsed.data };
    const [first] = parsed.error.issues;
    const name = first?.path[0] ?? (first?.code === 'unrecognized_keys' ? first.keys[0] : undefined);
    return { problem: parsed.error.issues.map(describeIssue).join(' '), line: lines.get(String(name)) ?? 1 };
  } catch (error) {
    return { problem: `${messageOf(error)}. A glob that starts with * needs quotes.`, line: 1 };
  }
}
