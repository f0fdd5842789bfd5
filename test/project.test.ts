// Keeps the manifests and the manual in step with the code.
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { generatedFiles } from '../scripts/generated.js';
import { parseConfig } from '../src/config/config-file.js';
import { VERSION } from '../src/util/version.js';
import { examplesIn, PAGES, read } from './support/manual.js';

const CONFIGS = [
  read('.github/diffpool.yml'),
  ...PAGES.flatMap(examplesIn).filter((text) => text.includes('config.schema.json')),
];

test.each(Object.entries(generatedFiles()))('%s is as "npm run generate" writes it', (path, text) =>
  expect(read(path)).toBe(text),
);

test('the version is the same everywhere', () => {
  expect(JSON.parse(read('package.json')).version).toBe(VERSION);
  expect(/^## (\S+)/m.exec(read('CHANGELOG.md'))[1]).toBe(VERSION);
});

test('every link between pages points to a file that exists', () => {
  const links = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https:)([^)#]+)/g)].map(([, target]) => join(dirname(page), target)),
  );
  expect(links.filter((path) => !existsSync(path))).toEqual([]);
});

test('every link to a section names a heading on that page', () => {
  const anchorsIn = (page) =>
    [...read(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  for (const page of PAGES) {
    for (const [, target, anchor] of read(page).matchAll(/\]\((?!https:)([^)#]*)#([^)]+)\)/g)) {
      expect(anchorsIn(target ? join(dirname(page), target) : page), `${page} links to ${target}`).toContain(anchor);
    }
  }
});

test('every message that the troubleshooting page quotes is in the source', () => {
  const source = readdirSync('src', { recursive: true })
    .filter((path) => path.endsWith('.ts'))
    .map((path) => read(join('src', path)))
    .join('\n');
  const [tables] = read('docs/troubleshooting.md').split('## Problems without a message');
  const firstCells = tables.match(/^\| `[^|]+/gm).join('');
  // "…" stands for the part of a message that varies.
  const parts = [...firstCells.matchAll(/`(.+?)`/g)].flatMap(([, message]) => message.split(' … '));
  expect(parts.filter((part) => !source.includes(part))).toEqual([]);
});

test('every config example is valid for the parser and for the JSON Schema', () => {
  const validate = new Ajv({ allowUnionTypes: true }).compile(JSON.parse(read('config.schema.json')));
  for (const text of CONFIGS) {
    expect(parseConfig(text)).toHaveProperty('config');
    expect(validate(parse(text)), text).toBe(true);
  }
  expect(validate({ exlude: [] })).toBe(false);
});
