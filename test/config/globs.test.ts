import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { globProblem, matcher } from '../../src/config/globs.js';
import { closeAfterTest } from '../support/pull-request.js';
import { Repo } from '../support/repo.js';

test.each([
  ['*.md', 'a/b/.c.md'],
  ['legacy', 'src/legacy/a.ts'],
  ['docs/', 'docs/a/b.md'],
  ['docs/', 'src/docs'],
  ['docs/**', 'docs'],
  ['secrets/*', 'secrets/eu/deep.ts'],
  ['private*', 'src/private_keys/eu/load.ts'],
  ['./docs\\**', 'docs/a.md'],
  ['./**.js', 'a/b/c.js'],
  ['src/**', 'src/a\nb.ts'],
  ['*.gen.{js,ts}', 'src/a.gen.ts'],
  ['{a/b,c/{d,e}}/**', 'c/e/f.ts'],
  ['v{1..12}/', 'v11/a.ts'],
  ['**/*.@(js|ts)', 'a/b.ts'],
  ['*.+(js|ts)', 'a/b.js'],
  ['log+([0-9]).txt', 'log123.txt'],
  ['*.ts?(x)', 'a.ts'],
  ['(old|legacy)/**', 'old/a.ts'],
  ['app/(shop)/**', 'app/(shop)/page.tsx'],
  ['app/[id]/*.[jt]s', 'app/[id]/page.ts'],
  ['app/[[...slug]]/**', 'app/[[...slug]]/page.ts'],
  ['app/\\[id\\]/**', 'app/[id]/page.ts'],
  ['{{cookiecutter.name}}/**', '{{cookiecutter.name}}/a.py'],
  ['#notes#', 'a/#notes#'],
  ['\\#notes', '#notes'],
  ['My\\ Docs/', 'My Docs/a.md'],
  ['legacy/** # kept for the audit', 'legacy/a.ts'],
  ['legacy/** private/**', 'private/a.ts'],
  ['caf\u00e9/**', 'cafe\u0301/menu.md'],
])('%s matches %j', (glob, path) => expect(matcher([glob])(path)).toBe(true));

test.each([
  ['/docs', 'src/docs/a.md'],
  ['./docs', 'src/docs/a.md'],
  ['secrets/*', 'src/secrets/a.ts'],
  ['docs/**', 'src/docs'],
  ['private*', 'src/semiprivate.ts'],
  ['Docs', 'docs/a.md'],
  ['*.+(js|ts)', 'a.json'],
  ['My Docs/**', 'Docs/a.md'],
  ['app/(shop)/**', 'app/shop/page.tsx'],
  ['{!a,b}', 'a'],
])('%s does not match %j', (glob, path) => expect(matcher([glob])(path)).toBe(false));

const joined = (parts, maxLength) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength }).map((chosen) => chosen.join(''));

test('a glob matches every path that git ignores for it', () => {
  const repo = closeAfterTest(new Repo());
  const names = ['a', 'b', 'ab', 'a.b', '.a', 'a b', '[a]', '{a}', '*'];
  const paths = names.flatMap((a) => [a, ...names.flatMap((b) => [`${a}/${b}`, `${a}/b/${b}`])]);
  const globs = joined(['a', 'b', '.', '/', '*', '**/', '/**', '?', '[ab]', '[!a]', '\\*', '\\ ', '{a}'], 4);
  fc.assert(
    fc.property(globs, (glob) => {
      writeFileSync(join(repo.folder, '.gitignore'), `${glob}\n`);
      const options = { cwd: repo.folder, input: paths.join('\0'), encoding: 'utf8' } as const;
      const ignored = spawnSync('git', ['check-ignore', '--no-index', '-z', '--stdin'], options).stdout.split('\0');
      const matches = matcher([glob]);
      expect(ignored.filter((path) => path && !matches(path))).toEqual([]);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('any glob is refused with a reason or gives an answer for any path', () => {
  const globs = joined([...'ab/*?[]{}(),|@+!\\.-^$# ', '**', '..', '[:alpha:]', '\0', '\n', 'é'], 14);
  fc.assert(
    fc.property(globs, joined([...'ab/.[] \n\\', '..'], 8), (glob, path) => {
      if (!globProblem(glob)) expect(matcher([glob])(path)).toBeTypeOf('boolean');
    }),
    { seed: 1, numRuns: 3000 },
  );
});

// A matcher that backtracks would not finish these.
test.each([
  [`${'*-'.repeat(30)}*.json`, `src/${'-'.repeat(240)}.ts`],
  [`${'**/a/'.repeat(30)}b`, `${'a/'.repeat(500)}c`],
  [`${'*?'.repeat(30)}b`, 'a'.repeat(250)],
  ['+(a|aa)+(a|aa)b', 'a'.repeat(250)],
])('%s finishes on a path that nearly matches', (glob, path) => expect(matcher([glob])(path)).toBe(false));

test.each([
  ['!src/**', /negation/],
  ['src/!(keep)/**', /negation/],
  ['{a,b}'.repeat(40), /over 256 alternatives/],
  ['{1..999999999}', /over 256 alternatives/],
  ['a'.repeat(1001), /over 1,000 characters/],
])('glob %# is refused', (glob, problem) => expect(globProblem(glob)).toMatch(problem));
