// What a path alone says about a file.
import { posix } from 'node:path';

// Languages whose files can refer to each other share a family.
const FAMILIES = [
  'js jsx mjs cjs ts tsx mts cts vue svelte astro',
  'py pyi pyx',
  'go',
  'rs',
  'java kt kts scala groovy gradle',
  'c h cc cpp cxx hh hpp hxx m mm cu swift',
  'cs fs vb',
  'rb rake erb',
  'php phtml',
  'sh bash zsh fish',
  'ps1 psm1 bat cmd',
  'ex exs erl hrl',
  'pl pm',
  'ml mli',
  'clj cljs',
  'tf hcl',
  ...'dart lua r jl hs elm zig nim sol sql proto graphql cmake nix s asm'.split(' '),
];
const FAMILY_BY_EXTENSION = new Map(
  FAMILIES.flatMap((family) => family.split(' ').map((extension) => [extension, family])),
);

const OTHER_TEXT =
  /\.(ya?ml|jsonc?|toml|ini|cfg|conf|env|properties|xml|html?|s?css|less|mdx?|rst|txt|mk)$|(^|\/)(\w*(docker|container|make|jenkins|rake|gem|just)file[^/]*|\.\w+rc|\.env[^/]*)$/i;
const TEST =
  /(^|\/)(tests?|__tests__|specs?|e2e|testdata|fixtures?)\/|(^|\/)test_[^/]*$|[._-](test|spec)\.\w+$|Tests?\.\w+$/;
const DOC = /\.(mdx?|rst|txt|adoc)$|(^|\/)docs?\//i;

export function extensionOf(path: string): string {
  return posix.extname(path).slice(1).toLowerCase();
}

/** The language family of a source file, or undefined for anything else. */
export function familyOf(path: string): string | undefined {
  return FAMILY_BY_EXTENSION.get(extensionOf(path));
}

/** Such a file is reviewed whatever bytes it contains. */
export function isSource(path: string): boolean {
  return familyOf(path) !== undefined || OTHER_TEXT.test(path);
}

export function isTest(path: string): boolean {
  return TEST.test(path);
}

/** Source goes before tests, and tests before docs. */
export function reviewOrder(path: string): number {
  if (isTest(path)) return 1;
  return DOC.test(path) ? 2 : 0;
}

/** Each folder that holds the path, from the root (an empty string) down, with its trailing slash. */
export function foldersOf(path: string): string[] {
  const folders = [''];
  for (let end = path.indexOf('/') + 1; end > 0; end = path.indexOf('/', end) + 1) folders.push(path.slice(0, end));
  return folders;
}

/** How many steps up and down lead from one file's folder to the other's. */
export function folderDistance(a: string, b: string): number {
  let shared = 0;
  while (shared < a.length && a.charCodeAt(shared) === b.charCodeAt(shared)) shared++;
  let steps = 0;
  for (const path of [a, b]) {
    for (let at = path.indexOf('/', shared); at >= 0; at = path.indexOf('/', at + 1)) steps++;
  }
  return steps;
}

/** The file's name without its extensions and test affixes: `cart` for `test_cart.py` and `cart.spec.ts`. */
export function stemOf(path: string): string {
  return posix
    .basename(path)
    .replace(/(?<=.)\..*$/s, '')
    .replace(/^test_|[_-](test|spec)$|(?<=.)Tests?$/, '');
}
