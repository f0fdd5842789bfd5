import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ChunkQueue } from '../../src/chunking/queue.js';
import { MIN_CHUNK_CHARS } from '../../src/chunking/sizing.js';
import { sizeOf, sliceOf } from '../../src/diff/file-slice.js';
import { functionSource } from '../support/code.js';

const fileOf = (path, ...hunks) => ({
  path,
  addedSecrets: [],
  hunks: hunks.map((lines, at) => lines.map((text, index) => ({ sign: '+', number: 1000 * at + index + 1, text }))),
});
const source = (path, ...texts) => fileOf(path, texts.join('').split('\n'));
const routines = (name, amount) => Array.from({ length: amount }, (_, index) => functionSource(`${name}${index}`, 20));

function chunksOf(files, wanted, most) {
  const queue = new ChunkQueue(
    files.map((file) => sliceOf(file)),
    most * 1.5,
  );
  const chunks = [];
  for (let taken = queue.take(wanted, most); taken; taken = queue.take(wanted, most)) chunks.push(taken.chunk.slices);
  expect(queue.size).toBe(0);
  return chunks;
}
const pathsIn = (chunks) => chunks.map((slices) => slices.map(({ file }) => file.path));

test('every character is in exactly one chunk, and no chunk is over the limit', () => {
  const line = fc
    .oneof({ weight: 30, arbitrary: fc.nat(90) }, { weight: 1, arbitrary: fc.nat(30_000) })
    .map((length) => 'x😀y'.repeat(length / 4));
  const hunks = fc.array(fc.array(line, { minLength: 1, maxLength: 60, size: 'max' }), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(
      fc.array(hunks, { maxLength: 8 }),
      fc.integer({ min: 780, max: 40_000 }),
      fc.integer({ min: 8000, max: 40_000 }),
      (all, most, wanted) => {
        const files = all.map((lines, index) => fileOf(`d${index % 3}/f${index}.ts`, ...lines));
        const chunks = chunksOf(files, wanted, most);
        for (const slice of chunks.flat()) expect(slice.size).toBe(sliceOf(slice.file, slice.hunks).size);
        expect(Math.max(0, ...chunks.map(sizeOf))).toBeLessThanOrEqual(most);
        for (const file of files) {
          const texts = new Map();
          for (const { number, text } of chunks
            .flat()
            .flatMap((slice) => (slice.file === file ? slice.hunks.flat() : []))) {
            expect(text.isWellFormed()).toBe(true);
            texts.set(number, (texts.get(number) ?? '') + text);
          }
          expect([...texts]).toEqual(file.hunks.flat().map(({ number, text }) => [number, text]));
        }
      },
    ),
  );
});

test("source goes before tests and docs, and a folder's files stay next to each other", () => {
  const files = ['README.md', 'test/a.test.ts', 'src/b/one.ts', 'src/a/deep/x.ts', 'src/a/two.ts', 'src/a/b.ts'].map(
    (path) => source(path, 'x'),
  );
  expect(pathsIn(chunksOf(files, 40_000, 40_000)).flat()).toEqual([
    'src/a/b.ts',
    'src/a/two.ts',
    'src/a/deep/x.ts',
    'src/b/one.ts',
    'test/a.test.ts',
    'README.md',
  ]);
});

test('files that depend on each other are not parted for even sizes', () => {
  const files = [
    source('a/timing.ts', functionSource('waitBeforeRetry'), ...routines('pad', 6)),
    source('m/other.ts', ...routines('other', 6)),
    source('z/client.ts', 'waitBeforeRetry(seconds);\n', ...routines('more', 6)),
  ];
  expect(pathsIn(chunksOf(files, MIN_CHUNK_CHARS, 40_000))).toEqual([['a/timing.ts', 'z/client.ts'], ['m/other.ts']]);
});

test('for speed, a large file is cut only between functions', () => {
  const starts = chunksOf([source('a.ts', ...routines('step', 20))], MIN_CHUNK_CHARS, 40_000).map(
    ([slice]) => slice.hunks[0][0].text,
  );
  expect(starts.length).toBeGreaterThan(2);
  expect(starts.filter((text) => !text.startsWith('export function'))).toEqual([]);
  expect(chunksOf([source('b.ts', functionSource('oneLongFunction', 350))], MIN_CHUNK_CHARS, 40_000)).toHaveLength(1);
});
