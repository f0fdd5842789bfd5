// Loads tree-sitter on first use. "imports" in package.json points to the packages, and in dist/ to their copies.
import { fileURLToPath } from 'node:url';
import type * as TreeSitter from 'web-tree-sitter';
import { extensionOf } from '../diff/paths.js';
import { cached, sum } from '../util/collections.js';

export const GRAMMARS: Record<string, string[]> = {
  typescript: ['ts', 'mts', 'cts'],
  tsx: ['tsx'],
  javascript: ['js', 'jsx', 'mjs', 'cjs'],
  python: ['py', 'pyi'],
  go: ['go'],
  rust: ['rs'],
  java: ['java'],
  cpp: ['c', 'h', 'cc', 'cpp', 'cxx', 'hh', 'hpp', 'hxx'],
  'c-sharp': ['cs'],
  php: ['php'],
  ruby: ['rb', 'rake'],
  kotlin: ['kt', 'kts'],
};

// It finds its WebAssembly beside its own file, so it is imported by a name that the bundler does not follow.
const RUNTIME = '#tree-sitter';
const MAX_SOURCE_CHARS = 600_000;
// Error recovery can take far more than linear time. The parser reports progress once in a hundred steps.
const PROGRESS_REPORTS = { fixed: 200, perChar: 1 / 25 };

let runtime: Promise<typeof TreeSitter> | undefined;
const parsers = new Map<string, Promise<TreeSitter.Parser>>();

async function loadRuntime(): Promise<typeof TreeSitter> {
  const treeSitter: typeof TreeSitter = await import(RUNTIME);
  await treeSitter.Parser.init();
  return treeSitter;
}

async function loadParser(grammar: string): Promise<TreeSitter.Parser> {
  runtime ??= loadRuntime();
  const { Language, Parser } = await runtime;
  const file = fileURLToPath(import.meta.resolve(`#grammars/tree-sitter-${grammar}.wasm`));
  return new Parser().setLanguage(await Language.load(file));
}

/** What `read` makes of the file's syntax tree, or undefined when there is no grammar for it or it is too large. */
export async function withTree<T>(
  path: string,
  lines: readonly string[],
  read: (root: TreeSitter.Node) => T,
): Promise<T | undefined> {
  const grammar = Object.keys(GRAMMARS).find((name) => GRAMMARS[name]?.includes(extensionOf(path)));
  const source = grammar && `${lines.join('\n')}\n`;
  if (!grammar || !source || source.length > MAX_SOURCE_CHARS) return undefined;
  const parser = await cached(parsers, grammar, () => loadParser(grammar));
  let reportsLeft = PROGRESS_REPORTS.fixed + source.length * PROGRESS_REPORTS.perChar;
  const tree = parser.parse(source, null, { progressCallback: () => --reportsLeft < 0 });
  if (!tree) {
    parser.reset();
    return undefined;
  }
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

/** The number of syntax errors. Valid code can have some, so only an increase means anything. */
export async function countSyntaxErrors(path: string, lines: readonly string[]): Promise<number> {
  return (await withTree(path, lines, countErrorNodes)) ?? countUnpaired(lines.join('\n'));
}

// Walks with a stack, since a file can nest deeper than the call stack allows.
function countErrorNodes(root: TreeSitter.Node): number {
  let errors = 0;
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (node.isError || node.isMissing) errors++;
    for (const child of node.hasError ? node.children : []) if (child) stack.push(child);
  }
  return Math.max(errors, Number(root.hasError));
}

/** Without a grammar, brackets and quotes that do not pair up are the best sign. */
function countUnpaired(source: string): number {
  const times = (char: string): number => source.split(char).length - 1;
  const brackets = sum(['()', '[]', '{}'], (pair) => Math.abs(times(pair.charAt(0)) - times(pair.charAt(1))));
  return brackets + sum(['"', "'", '`'], (quote) => times(quote) % 2);
}
