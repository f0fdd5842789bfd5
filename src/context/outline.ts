// Where a file's definitions start and end.
import type { Node } from 'web-tree-sitter';
import { least } from '../util/collections.js';
import { blocksAround } from './indentation.js';
import { definedName, isComment } from './names.js';
import { withTree } from './syntax.js';

/** A function, type or constant, from its first line to its last, counted from 1. */
export interface Definition {
  name?: string;
  start: number;
  end: number;
  isFunction: boolean;
}

const words = (text: string): string[] => text.trim().split(/\s+/);

// The node types of all grammars.
const FUNCTIONS = words(`
  function_declaration generator_function_declaration method_definition method_signature abstract_method_signature
  function_definition method_declaration function_item function_signature_item macro_definition constructor_declaration
  local_function_statement secondary_constructor preproc_function_def method singleton_method`);
const TYPES = words(`
  class_declaration abstract_class_declaration class_definition class_specifier class module object_declaration
  interface_declaration trait_declaration impl_item trait_item struct_declaration struct_specifier struct_item
  record_declaration enum_declaration enum_specifier enum_item union_item type_alias_declaration type_definition type_spec
  type_item alias_declaration const_item static_item preproc_def public_field_definition`);
// These take their name from what they are assigned to.
const ANONYMOUS_FUNCTIONS = ['arrow_function', 'function_expression'];
// These count only outside functions.
const VARIABLES = words(`
  const_declaration var_declaration variable_declarator assignment property_declaration init_declarator`);

const NAME_FIELDS = ['name', 'declarator', 'key', 'left', 'property', 'type'];
const MAX_COMMENT_LINES = 12;

/** The definitions according to the file's grammar, if it has one. */
export function parsedOutline(path: string, lines: readonly string[]): Promise<Definition[] | undefined> {
  return withTree(path, lines, readDefinitions);
}

function readDefinitions(root: Node): Definition[] {
  const definitions: Definition[] = [];
  let functionEnd = -1;
  for (const node of root.descendantsOfType([...FUNCTIONS, ...TYPES, ...ANONYMOUS_FUNCTIONS, ...VARIABLES])) {
    if (!node?.isNamed || !node.parent) continue;
    const inFunction = node.startIndex < functionEnd;
    if (inFunction && VARIABLES.includes(node.type)) continue;
    // In C, "struct name" without a body only refers to the type.
    if (node.type.endsWith('_specifier') && !node.childForFieldName('body')) continue;
    const anonymous = ANONYMOUS_FUNCTIONS.includes(node.type);
    const isFunction = anonymous || FUNCTIONS.includes(node.type);
    const name = nameOf(anonymous ? node.parent : node);
    if (isFunction) functionEnd = Math.max(functionEnd, node.endIndex);
    if (anonymous && !name && inFunction) continue;
    // "const f = () => {}" has already been recorded as a variable.
    if (anonymous && name && definitions.at(-1)?.name === name) definitions.pop();
    const { row, column } = node.endPosition;
    definitions.push({ name, start: node.startPosition.row + 1, end: column ? row + 1 : row, isFunction });
  }
  return definitions;
}

function nameOf(node: Node): string | undefined {
  // Go, PHP and Kotlin wrap the name in one more node.
  const wrapper = node.type.endsWith('_declaration')
    ? node.namedChildren.find((child) =>
        /^(const|var|property|variable)_(spec|element|declaration)$/.test(child?.type ?? ''),
      )
    : undefined;
  const field = NAME_FIELDS.map((name) => (wrapper ?? node).childForFieldName(name)).find(Boolean) ?? wrapper;
  // What follows the name is its parameters, size, type or value.
  return field?.text
    .slice(0, 200)
    .replace(/<[^(]*>/, '')
    .match(/([\w$]+)[?!]?\s*(?:[([=]|: |$)/)?.[1];
}

/** The definitions in a file of any language, judged by indentation. With `focus`, only those around these lines. */
export function indentedOutline(lines: readonly string[], focus: readonly number[] = []): Definition[] {
  const blocks = blocksAround(lines, focus.length ? focus : lines.map((_, index) => index + 1));
  return blocks.flatMap(({ start, end }) => {
    const line = lines[start - 1] ?? '';
    const name = definedName(line);
    if (!name) return [];
    const isFunction = /\(|\bdef /.test(line) && !/\b(class|module|trait|object|record) /.test(line);
    return { name, start, end, isFunction };
  });
}

/** A function that ends in a closing brace at its own indentation needs no parser. */
export function hasCertainExtent(lines: readonly string[], definition: Definition | undefined): boolean {
  if (!definition?.isFunction) return false;
  const indent = /^\s*/.exec(lines[definition.start - 1] ?? '')?.[0];
  return lines[definition.end - 1]?.replace(/;$/, '') === `${indent}}`;
}

/** The smallest definition around a line. */
export function enclosing(definitions: readonly Definition[], line: number): Definition | undefined {
  const around = definitions.filter(({ start, end }) => start <= line && line <= end);
  return least(around, ({ start, end }) => end - start);
}

/** The first line of the comments and annotations above a definition. They often say what callers may rely on. */
export function preambleStart(lines: readonly string[], { start }: Definition): number {
  const isPreamble = (line = ''): boolean => isComment(line) || /^\s*(@\w|#?\[\w.*\]$)/.test(line);
  let top = start;
  while (start - top < MAX_COMMENT_LINES && isPreamble(lines[top - 2])) top--;
  return top;
}
