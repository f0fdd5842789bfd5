import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitGlobs, splitKeys, splitNames } from '../../src/config/lists.js';

test.each([
  ['[legacy/**, private/**]', ['legacy/**', 'private/**']],
  ['[\n  "a/**",\n  *.{js,ts},\n]\n', ['a/**', '*.{js,ts}']],
  ['[a, b]\nc', ['a', 'b', 'c']],
  ['[legacy/**]', ['legacy/**']],
  ['[id]', ['[id]', 'id']],
  ['[]', []],
  ['[Bb]in/*.[ch]', ['[Bb]in/*.[ch]']],
  ['{a,{b,c}}/**, d', ['{a,{b,c}}/**', 'd']],
  ['a{\nb/**\nc}', ['a{', 'b/**', 'c}']],
])('the globs in %j', (text, globs) => expect(splitGlobs(text)).toEqual(globs));

test('brackets that are part of a name stay', () => {
  expect(splitNames('[model-a, model-b[1m]]')).toEqual(['model-a', 'model-b[1m]']);
});

const typedList = (items) =>
  fc
    .record({
      items: fc.uniqueArray(fc.constantFrom(...items), { minLength: 2 }),
      separator: fc.constantFrom(',', ', ', ' , ', ';', '\n', '\r\n', ',\n  ', '，', '、'),
      quote: fc.constantFrom('', '"', "'", '`'),
      frame: fc.constantFrom('%', '[%]', '[ % ]', '[\n%\n]\n', '\ufeff%', '%,', '\n%\n\n'),
    })
    .map(({ items, separator, quote, frame }) => ({
      items,
      text: frame.replace('%', () => items.map((item) => quote + item + quote).join(separator)),
    }));

test.each([
  ['keys', splitKeys, ['sk-a1', 'b_2', 'c.3=', 'AIza-4']],
  ['names', splitNames, ['a', 'org/b:8b', 'c[1m]', 'd 2']],
  ['globs', splitGlobs, ['a/**', '*.{js,ts}', '[Bb]in', 'app/[id]', '{a,{b,c}}', 'My Docs/']],
])('%s read the same however the list is typed', (_, split, pool) => {
  const property = fc.property(typedList(pool), ({ items, text }) => {
    expect(split(text)).toEqual(items);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('any text gives trimmed items and loses no word', () => {
  const texts = fc.array(fc.constantFrom(...'[]{},;"\' \n-*\\', 'word')).map((parts) => parts.join(''));
  const property = fc.property(texts, fc.constantFrom(splitKeys, splitNames, splitGlobs), (text, split) => {
    const items = split(text);
    expect(items.filter((item) => !item || item !== item.trim())).toEqual([]);
    expect(items.join().includes('word')).toBe(text.includes('word'));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
