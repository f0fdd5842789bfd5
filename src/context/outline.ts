import type { Node } from 'web-tree-sitter';
import { least } from '../util/collections.js';
import { indentOf } from '../util/text.js';
import { definedName, isComment } from './names.js';
import { withTree } from './syntax.js';

/** A function, type or constant, from its first line to its last, counted from 1. */
export interface Definition {
  name?: string;
  start: number;
  end: number;
  /** A `list` holds members, such as an enum's; a `class` holds other definitions. */
  kind: 'function' | 'list' | 'class';
}

const KINDS: Record<Definition['kind'], string> = {
  function: `function_declaration generator_function_declaration method_definition method_signature abstract_method_signature
    function_definition method_declaration function_item function_signature_item macro_definition constructor_declaration`,
  list: `interface_declaration type_alias_declaration enum_declaration type_spec const_declaration var_declaration struct_item
    enum_item union_item type_item const_item static_item record_declaration variable_declarator assignment`,
  class: 'class_declaration abstract_class_declaration class_definition impl_item trait_item',
};
const KIND_BY_TYPE = new Map(
  Object.entries(KINDS).flatMap(([kind, types]) =>
    types.split(/\s+/).map((type) => [type, kind as Definition['kind']]),
  ),
);
// These take their name from what they are assigned to.
const UNNAMED_FUNCTIONS = ['arrow_function', 'function_expression'];
// These define something only outside functions.
const VARIABLES = /^(const_declaration|var_declaration|variable_declarator|assignment)$/;

/** The definitions in a file by its grammar, if it has one. */
export function parsedOutline(path: string, lines: readonly string[]): Promise<Definition[] | undefined> {
  return withTree(path, lines, readTree);
}

function readTree(root: Node): Definition[] {
  const definitions: Definition[] = [];
  let functionEnd = -1;
  for (const node of root.descendantsOfType([...KIND_BY_TYPE.keys(), ...UNNAMED_FUNCTIONS])) {
    if (!node) continue;
    const { type } = node;
    if (VARIABLES.test(type) && node.startIndex < functionEnd) continue;
    const kind = KIND_BY_TYPE.get(type) ?? 'function';
    const unnamed = UNNAMED_FUNCTIONS.includes(type);
    const name = nameOf(unnamed ? node.parent : node);
    const nested = node.startIndex < functionEnd;
    if (kind === 'function') functionEnd = Math.max(functionEnd, node.endIndex);
    if (unnamed && !name && nested) continue;
    const definition = { name, kind, start: node.startPosition.row + 1, end: node.endPosition.row + 1 };
    // "const f = () => {}" was first met as a variable.
    if (unnamed && name && definitions.at(-1)?.name === name) definitions.pop();
    definitions.push(definition);
  }
  return definitions;
}

function nameOf(node: Node | null): string | undefined {
  const owner = node?.type.match(/^(const|var)_declaration$/)
    ? node.namedChildren.find((child) => child?.type !== 'comment')
    : node;
  // Go spells an enum as a block of constants, of which the first names the type.
  const enumType = owner?.type === 'const_spec' && owner.text.includes('iota') && owner.childForFieldName('type');
  if (enumType) return enumType.text;
  const field = ['name', 'key', 'left', 'property', 'type'].map((name) => owner?.childForFieldName(name)).find(Boolean);
  return field?.text
    .slice(0, 200)
    .replace(/<.*/s, '')
    .match(/[\w$]+$/)?.[0];
}

/** The definitions in a file of any language, by its indentation. */
export function plainOutline(lines: readonly string[]): Definition[] {
  const definitions: Definition[] = [];
  const open: { definition: Definition; indent: number }[] = [];
  for (const [index, line] of lines.entries()) {
    const indent = indentOf(line);
    if (!Number.isFinite(indent) || isComment(line) || line.startsWith('#')) continue;
    const closes = /^\s*([{})\]]|end\b|where\b)/.test(line);
    while (open.length && indent + Number(closes) <= (open.at(-1)?.indent ?? 0)) open.pop();
    const name = definedName(line);
    if (name || /^(const|var) \($/.test(line)) {
      const kind = /\b(class|module|trait|object) /.test(line)
        ? 'class'
        : name && /\(|\bdef /.test(line)
          ? 'function'
          : 'list';
      const definition: Definition = { name, kind, start: index + 1, end: index + 1 };
      definitions.push(definition);
      open.push({ definition, indent });
    }
    for (const { definition } of open) definition.end = index + 1;
  }
  return definitions;
}

/** The smallest definition around a line. */
export function enclosing(definitions: readonly Definition[], line: number): Definition | undefined {
  const around = definitions.filter(({ start, end }) => start <= line && line <= end);
  return least(around, ({ start, end }) => end - start);
}
