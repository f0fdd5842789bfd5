import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lookUpIn, numberedLines } from '../support/codebase.js';
import { LONG_FUNCTIONS } from '../support/languages.js';

describe('a path', () => {
  const base = {
    'deploy/eu/limits.yml': numberedLines('limit', 3000),
    'lib/cart/index.ts': 'export const cart = [];\n',
  };

  test.each([
    'deploy/eu/limits.yml:2000-2002',
    'eu/limits.yml#L2000-L2002',
    '`./deploy/eu/limits.yml:2002-2000`',
    'limits.yml lines 2000-2002',
  ])('with a range, as in %s, gives exactly those lines', async (item) => {
    const message = await (await lookUpIn(base))([item]);
    expect(message.match(/limit_\d+/g)).toEqual(['limit_2000', 'limit_2001', 'limit_2002']);
  });

  test('with one line gives the lines around it', async () => {
    const message = await (await lookUpIn(base))(['limits.yml:500']);
    expect(message).toMatch(/limit_475:[\s\S]*limit_525:/);
    expect(message).not.toContain('limit_1:');
  });

  test('may be written as an import, or name a folder', async () => {
    const message = await (await lookUpIn(base))(['@/lib/cart', 'deploy/']);
    expect(message).toContain('export const cart');
    expect(message).toContain('a folder that holds deploy/eu/limits.yml');
  });

  test('of a long changed file gives the lines near its changes first', async () => {
    const head = {
      'deploy/eu/limits.yml': base['deploy/eu/limits.yml'].replace('limit_2000: some', 'limit_2000: new'),
    };
    expect(await (await lookUpIn(base, {}, head))(['limits.yml'], 3000)).toMatch(/limit_1985:[\s\S]*limit_2015:/);
  });
});

describe('a name', () => {
  test.each(Object.entries(LONG_FUNCTIONS))('gives its whole definition in .%s', async (extension, source) => {
    const message = await (await lookUpIn({ [`far/leases.${extension}`]: source }))(['loadLease']);
    expect(message).toMatch(/\(defines loadLease\)[\s\S]*OPENING[\s\S]*RESULT/);
  });

  test.each(['PeopleStore.load', 'PeopleStore::load()', 'PeopleStore#load', 'people.ts:load'])(
    'with its owner, as in %s, gives that definition first',
    async (item) => {
      const store = (name) => `export class ${name} {\n  load(id: string) {\n    return from${name}(id);\n  }\n}\n`;
      const others = Object.fromEntries(
        Array.from({ length: 30 }, (_, index) => [`src/s${index}.ts`, store(`Store${index}`)]),
      );
      const message = await (await lookUpIn({ ...others, 'zone/people.ts': store('PeopleStore') }))([item]);
      expect(message.match(/from\w*Store\w*/)?.[0]).toBe('fromPeopleStore');
    },
  );

  test('gives its uses as whole words, with tests last and the lines after the first calls', async () => {
    const ask = await lookUpIn({
      'src/a.test.ts': 'expect(price(1));\n',
      'zone/b.ts': 'const due = price(2);\ncharge(due);\n',
      'src/c.ts': 'reprice(3);\n',
    });
    const message = await ask(['price']);
    expect(message.match(/^### \S+/gm)).toEqual(['### zone/b.ts', '### src/a.test.ts']);
    expect(message).toContain('charge(due)');
  });
});

test('other text gives the lines that hold it exactly, in any text file', async () => {
  const ask = await lookUpIn({
    'a.yml': `${numberedLines('a', 900)}grace: 30\n`,
    'b.conf': 'app.cache.ttl=5 # größe\n',
  });
  const message = await ask(['race: 3', 'app.cache.ttl', '# größe', 'grace:30']);
  expect(message).toContain('901   grace: 30');
  expect(message).toContain('1   app.cache.ttl=5');
  expect(message.match(/^- .*not found/gm)).toEqual(['- "grace:30": not found']);
});

test('twelve items share the room evenly, and a short one is shown whole', async () => {
  const base = Object.fromEntries(
    Array.from({ length: 12 }, (_, index) => [`f${index}.yml`, numberedLines(`f${index}`, index < 11 ? 2000 : 3)]),
  );
  const message = await (await lookUpIn(base))(Object.keys(base), 12_000);
  const shownLines = (index) => message.match(new RegExp(`f${index}_\\d+:`, 'g'))?.length;
  expect(shownLines(11)).toBe(3);
  expect(Math.abs(shownLines(0) - shownLines(9))).toBeLessThanOrEqual(1);
  expect(message.split('\n\n## Notes')[0].length).toBeLessThan(12_200);
  expect(message).toContain('"f0.yml": only part of it fits');
});

test('private, excluded and linked files are neither served nor searched, and credentials are masked', async () => {
  const token = ['ghp', 'a1B2c3D4e5'.repeat(4).slice(4)].join('_');
  const base = {
    '.env': 'marker=hunter2\n',
    'ops/prod.env': 'marker=hunter2\n',
    'legacy/plan.ts': 'export const marker = "hunter2";\n',
    'link.ts': { link: '.env' },
    'app.yml': `marker: ${token}\n`,
  };
  const ask = await lookUpIn(base, { exclude: 'legacy' });
  const message = await ask(['marker', '.env', 'prod.env:1', 'plan.ts', 'legacy/', 'link.ts', '../../etc/hostname']);
  expect(message).toContain('marker: [REDACTED]');
  expect(message).not.toMatch(/hunter2|ghp_|legacy\/plan/);
  expect(await ask([token.slice(0, 12)])).toContain('not found');
});

test('a file whose object is missing is left out', async () => {
  const ask = await lookUpIn({ 'lost.ts': 'shared(1);\n', 'kept.ts': 'shared(2);\n' });
  const id = ask.repo.id('feature:lost.ts');
  rmSync(join(ask.repo.folder, '.git/objects', id.slice(0, 2), id.slice(2)));
  const message = await ask(['lost.ts', 'shared']);
  expect(message).toContain('"lost.ts": not found');
  expect(message).toContain('shared(2)');
});
