// tree-sitter, loaded on first use. package.json's "imports" lead to the packages, and dist's to its own copies.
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
};

// The bundler breaks this package, so it is kept out of the bundler's sight.
const RUNTIME = '#tree-sitter';
const LONGEST_SOURCE = 600_000;
// Error recovery can take far more than linear time. The parser reports progress once in a hundred steps.
const PROGRESS_REPORTS = { fixed: 200, perChar: 1 / 25 };

let runtime: Promise<typeof TreeSitter> | undefined;
const parsers = new Map<string, Promise<TreeSitter.Parser>>();

async function loadRuntime(): Promise<typeof TreeSitter> {
  const treeSitter: typeof TreeSitter = await import(/* webpackIgnore: true */ RUNTIME);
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
  if (!grammar || !source || source.length > LONGEST_SOURCE) return undefined;
  const parser = await cached(parsers, grammar, () => loadParser(grammar));
  let reportsLeft = PROGRESS_REPORTS.fixed + source.length * PROGRESS_REPORTS.perChar;
  const tree = parser.parse(source, null, { progressCallback: () => --reportsLeft < 0 });
  if (!tree) return void parser.reset();
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

/** How broken a file is. Valid code can score above 0, so only a rise means anything. */
export async function syntaxErrors(path: string, lines: readonly string[]): Promise<number> {
  const count = (node: TreeSitter.Node): number =>
    Number(node.isError || node.isMissing) +
    sum(node.hasError ? node.children : [], (child) => (child ? count(child) : 0));
  return (
    (await withTree(path, lines, (root) => Math.max(count(root), Number(root.hasError)))) ?? unpaired(lines.join('\n'))
  );
}

/** Without a grammar, brackets and quotes that do not pair up are the best sign. */
function unpaired(source: string): number {
  const times = (char: string): number => source.split(char).length - 1;
  const brackets = sum(['()', '[]', '{}'], (pair) => Math.abs(times(pair.charAt(0)) - times(pair.charAt(1))));
  return brackets + sum(['"', "'", '`'], (quote) => times(quote) % 2);
}
