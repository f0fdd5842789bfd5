import { expect, test } from 'vitest';
import { ownWords, withoutQuotedMail } from '../../src/github/quoted-text.js';

const MAIL = '> **High**: Unchecked pay\n> Unsubscribe: https://github.test/unsubscribe/abc';

test.each([
  { name: 'above the mail', body: `It is meant.\r\n\r\nOn Mon, 4 Jan 2027, bot wrote:\r\n${MAIL}` },
  { name: 'above a wrapped header', body: `It is meant.\n\nOn Mon, 4 Jan 2027, bot <\n***@***.***> wrote:\n${MAIL}` },
  { name: 'above a German header', body: `It is meant.\n\nAm 04.01.2027 schrieb bot ***@***.***>:\n${MAIL}` },
  { name: 'above an unquoted mail', body: `It is meant.\n${'_'.repeat(32)}\nFrom: bot\nUnchecked pay` },
  { name: 'below the mail', body: `On Mon, 4 Jan 2027, bot wrote:\n${MAIL}\n\nIt is meant.` },
  {
    name: 'that begins like a header',
    body: `On purpose.\nOn Mon, 4 Jan 2027, bot wrote:\n${MAIL}`,
    own: 'On purpose.',
  },
])('an answer $name is kept without the mail', ({ body, own = 'It is meant.' }) => {
  expect(withoutQuotedMail(body)).toBe(own);
});

test("a quote that the person chose stays as context, but is not among the person's own words", () => {
  const body = '> Nothing checks pay\n\nThe gateway does.';
  expect(withoutQuotedMail(body)).toBe(body);
  expect(ownWords(body)).toBe('The gateway does.');
});
