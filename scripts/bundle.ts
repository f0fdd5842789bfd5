// Builds dist/: the bundle, its two launchers, tree-sitter with its grammars, and the licences of all of it.
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { GRAMMARS } from '../src/context/syntax.js';

const run = (tool: string, ...args: string[]): void =>
  void execFileSync(`node_modules/.bin/${tool}`, args, { stdio: 'inherit' });

for (const folder of ['.build', 'dist']) rmSync(folder, { recursive: true, force: true });
run('tsc');
run(
  'ncc',
  'build',
  '.build/launch.js',
  '--out',
  'dist',
  '--license',
  'licenses.txt',
  '--target',
  'es2022',
  '--no-cache',
  '--quiet',
);

// Compiling is most of the start-up time, and ncc would minify only the entry file.
for (const name of readdirSync('dist').filter((file) => file.endsWith('.js'))) {
  const { code } = transformSync(readFileSync(`dist/${name}`, 'utf8'), {
    minifyIdentifiers: true,
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: 'none',
    lineLimit: 500,
  });
  writeFileSync(`dist/${name}`, code);
}

for (const program of ['action', 'cli']) {
  const source = `#!/usr/bin/env node\nimport { launch } from './index.js';\n\nawait launch('${program}');\n`;
  writeFileSync(`dist/${program}.js`, source, { mode: 0o755 });
}

// ncc breaks tree-sitter's loader, so it is copied as it is, and "imports" lead to the copies.
const copied = {
  'web-tree-sitter': ['web-tree-sitter.js', 'web-tree-sitter.wasm'],
  '@vscode/tree-sitter-wasm': Object.keys(GRAMMARS)
    .filter((grammar) => grammar !== 'kotlin')
    .map((grammar) => `wasm/tree-sitter-${grammar}.wasm`),
  '@tree-sitter-grammars/tree-sitter-kotlin': ['tree-sitter-kotlin.wasm'],
};
for (const [name, files] of Object.entries(copied)) {
  for (const file of files) cpSync(`node_modules/${name}/${file}`, `dist/vendor/${file.replace('wasm/', '')}`);
  appendFileSync('dist/licenses.txt', `\n\n${name}\nMIT\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`);
}
const imports = { '#tree-sitter': './vendor/web-tree-sitter.js', '#grammars/*': './vendor/*' };
writeFileSync('dist/package.json', `${JSON.stringify({ type: 'module', imports }, undefined, 2)}\n`);
