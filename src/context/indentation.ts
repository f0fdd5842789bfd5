// A file's structure in any language, judged by indentation.
import { indentOf } from '../util/text.js';
import { isComment } from './names.js';

/** A line of code with what is indented below it. Lines are counted from 1. */
export interface Block {
  start: number;
  end: number;
}

/** By line number. A blank line or a comment has no end, and its parent is the line of code before it. */
interface Nesting {
  ends: Int32Array;
  parents: Int32Array;
}

// Every chunk of a large file asks again.
const known = new WeakMap<readonly string[], Nesting>();

/** The blocks that hold one of the lines in `focus`, in the order of the file. */
export function blocksAround(lines: readonly string[], focus: Iterable<number>): Block[] {
  const { ends, parents } = known.get(lines) ?? nestingOf(lines);
  known.set(lines, { ends, parents });
  const starts = new Set<number>();
  for (const line of focus) {
    for (let start = line; start && !starts.has(start); start = parents[start] ?? 0)
      if ((ends[start] ?? 0) >= line) starts.add(start);
  }
  return [...starts].sort((a, b) => a - b).map((start) => ({ start, end: ends[start] ?? start }));
}

function nestingOf(lines: readonly string[]): Nesting {
  const [ends, parents] = [new Int32Array(lines.length + 1), new Int32Array(lines.length + 1)];
  const open: { start: number; indent: number }[] = [];
  let lastCode = 0;
  const closeFrom = (indent: number): void => {
    for (let block = open.at(-1); block && indent <= block.indent; block = open.at(-1)) {
      ends[block.start] = lastCode;
      open.pop();
    }
  };
  for (let number = 1; number <= lines.length; number++) {
    const line = lines[number - 1] as string;
    const indent = indentOf(line);
    const isCode = Number.isFinite(indent) && !isComment(line) && !line.startsWith('#');
    // A closing bracket belongs to the block that it closes.
    if (isCode) closeFrom(indent + Number(/^\s*([{})\]]|end\b|where\b)/.test(line)));
    parents[number] = open.at(-1)?.start ?? 0;
    if (!isCode) continue;
    open.push({ start: number, indent });
    lastCode = number;
  }
  closeFrom(0);
  return { ends, parents };
}
