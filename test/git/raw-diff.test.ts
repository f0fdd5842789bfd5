import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRawDiff } from '../../src/git/raw-diff.js';
import { UserError } from '../../src/util/errors.js';

test('records survive any path, and any damage gives a clear error', () => {
  const path = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => !/[\0\ufffd]/.test(text));
  const record = (paths) => `:100644 100644 aa bb ${paths.length > 1 ? 'R90' : 'M'}\0${paths.join('\0')}\0`;
  fc.assert(
    fc.property(fc.array(fc.array(path, { minLength: 1, maxLength: 2 })), fc.nat(), (all, cutAt) => {
      const bytes = Buffer.from(all.map(record).join(''));
      expect(parseRawDiff(bytes).map((parsed) => [parsed.previousPath ?? [], parsed.path].flat())).toEqual(all);
      try {
        parseRawDiff(bytes.subarray(cutAt % (bytes.length + 1)));
      } catch (error) {
        expect(error).toBeInstanceOf(UserError);
      }
    }),
  );
});
