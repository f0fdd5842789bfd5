// Builds dist/: the action, the CLI, the code that they share, tree-sitter's grammars, and the licences of all of it.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { GRAMMARS } from '../src/context/syntax.js';

/** Resolves the imports that match `paths`, in the files that match `importers`, to a module with the given source. */
function replaceImports(name: string, paths: RegExp, importers: RegExp, contents: string): Plugin {
  return {
    name,
    setup({ onResolve, onLoad }): void {
      onResolve({ filter: paths, namespace: 'file' }, ({ importer }) =>
        importers.test(importer) ? { path: name, namespace: name } : undefined,
      );
      onLoad({ filter: /./, namespace: name }, () => ({ contents }));
    },
  };
}

// Each of these saves about a tenth of the time to load the bundle.
const plugins = [
  // undici's entry file loads all of its features, and none of these is used.
  replaceImports(
    'unused',
    /^\.\/lib\/(mock|cache|interceptor|web\/(cookies|eventsource|websocket))\b/,
    /undici.index\.js$/,
    '',
  ),
  // Importing node:http as an ES module would also load the copy of undici that is inside Node.js.
  replaceImports('http', /^(node:)?http$/, /./, "module.exports = require('node:http');"),
];

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ['src/launch.ts'],
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  minify: true,
  lineLimit: 500,
  legalComments: 'none',
  metafile: true,
  logLevel: 'warning',
  // The bundled CommonJS packages need require.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  plugins,
});

for (const program of ['action', 'cli']) {
  const source = `#!/usr/bin/env node\nimport { launch } from './launch.js';\n\nawait launch('${program}');\n`;
  writeFileSync(`dist/${program}.js`, source, { mode: 0o755 });
}

// tree-sitter is copied as it is, and "imports" lead to the copies.
const copied = [
  'node_modules/web-tree-sitter/web-tree-sitter.js',
  'node_modules/web-tree-sitter/web-tree-sitter.wasm',
  ...Object.keys(GRAMMARS).map((grammar) =>
    grammar === 'kotlin'
      ? 'node_modules/@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm'
      : `node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`,
  ),
];
for (const file of copied) cpSync(file, `dist/vendor/${basename(file)}`);
const imports = { '#tree-sitter': './vendor/web-tree-sitter.js', '#grammars/*': './vendor/*' };
writeFileSync('dist/package.json', `${JSON.stringify({ type: 'module', imports }, undefined, 2)}\n`);

const packages = [...Object.keys(metafile.inputs), ...copied].flatMap(
  (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
);
const notices = [...new Set(packages)].map((folder) => {
  const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [name, license, ...files.sort().map((file) => readFileSync(`${folder}/${file}`, 'utf8'))].join('\n');
});
writeFileSync('dist/licenses.txt', [...new Set(notices)].sort().join('\n\n'));
