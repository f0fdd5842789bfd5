import { readdirSync, readFileSync } from 'node:fs';

export const read = (path) => readFileSync(path, 'utf8');
export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  'CONTRIBUTING.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

export const examplesIn = (page) => [...read(page).matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text]) => text);
export const recipesIn = (page) => examplesIn(page).filter((text) => /^jobs:/m.test(text));
