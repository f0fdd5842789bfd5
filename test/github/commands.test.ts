import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCommand, readDismissArguments } from '../../src/github/commands.js';

const [ID, OTHER, THREAD] = ['0a1b2c3d', 'ffff0000', '12345678'];
const KNOWN = new Set([ID, OTHER, THREAD]);
const dismissal = (body, thread) => readDismissArguments(readCommand(body).text, KNOWN, thread);

test.each([
  { body: '\ufeff /DiffPool  Review \r\n', verb: 'review' },
  { body: '`/diffpool full`', verb: 'full' },
  { body: '/diffpool:\u00a0review, please', verb: 'review' },
  { body: '> **High**: Unchecked pay\n\n/diffpool dismiss', verb: 'dismiss' },
  { body: '/diffpool reveiw', verb: 'unknown' },
  { body: '/diffpool', verb: 'unknown' },
  { body: 'Try /diffpool review later' },
  { body: '> /diffpool review\n\nWhat does that do?' },
  { body: '/diffpool/docs has it' },
])('$body is the command $verb', ({ body, verb }) => {
  expect(readCommand(body)?.verb).toBe(verb);
});

test.each([
  { text: `${ID} It is meant.`, ids: [ID], reason: 'It is meant.' },
  { text: `\`${ID.toUpperCase()}\`: it is\r\nmeant`, ids: [ID], reason: 'it is meant' },
  { text: `<${ID}> - meant`, ids: [ID], reason: 'meant' },
  { text: `#${ID}, and ${OTHER}`, ids: [ID, OTHER] },
  { text: `${ID} REASON`, ids: [ID] },
  { text: `${ID} deadbeef is a test value`, ids: [ID], reason: 'deadbeef is a test value' },
  { text: `${ID} unlike ${OTHER}`, ids: [ID], reason: `unlike ${OTHER}` },
  { text: 'it is meant', ids: [], reason: 'it is meant' },
  { text: 'deadbeef is a test value', thread: THREAD, ids: [THREAD], reason: 'deadbeef is a test value' },
  { text: 'deadbeef', thread: THREAD, ids: ['deadbeef'] },
  { text: `${ID} meant\n\nOn Mon, 4 Jan 2027, bot <\n***@***.***> wrote:\n\n> ${OTHER}`, ids: [ID], reason: 'meant' },
])('dismiss $text names $ids', ({ text, thread, ids, reason }) => {
  expect(dismissal(`/diffpool dismiss ${text}`, thread)).toEqual({ ids, reason });
});

test('however a dismissal is spaced, it keeps its reason, and no word of the reason is taken for an id', () => {
  const space = fc.constantFrom(' ', '  ', '\t', '\u00a0', ' \r\n', ': ', ' - ');
  const words = fc.array(fc.constantFrom('it', 'and', 'deadbeef', OTHER, '20270104', 'größe', '`code`'), {
    maxLength: 6,
  });
  fc.assert(
    fc.property(
      fc.mixedCase(fc.constant(`/diffpool dismiss ${ID}`)),
      space,
      words,
      fc.boolean(),
      (start, gap, rest, inThread) => {
        const reason = ['See', ...rest].join(' ');
        expect(dismissal(start + gap + reason, inThread ? THREAD : undefined)).toEqual({ ids: [ID], reason });
      },
    ),
  );
});
