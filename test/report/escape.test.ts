import fc from 'fast-check';
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { expect, test } from 'vitest';
import { codeBlock, codeSpan, inline, prose, tableCell } from '../../src/report/escape.js';

const render = (markdown) =>
  micromark(markdown, {
    allowDangerousHtml: true,
    allowDangerousProtocol: true,
    extensions: [gfm()],
    htmlExtensions: [gfmHtml()],
  });

const ATTACKS = [
  ...['![x](https://evil.test/a.png)', '[x](y)', '[x]: y', '[x]', '[^1]', '<https://evil.test>', 'https://evil.test'],
  ...['www.evil.test', 'me@evil.test', 'me@-evil.test', 'mailto:a@b.test', '@acme/all', '&#64;acme', '#12', 'GH-12'],
  ...['<img src=x>', '<!-- a -->', '</details>', '`<img src=x> @acme |`', '`| ![x](y)`', '`a|b`', '$x$'],
];
const SYNTAX = [
  ...'`|\\_*~:-=#>! a\t\r\n\n\n',
  '``',
  '```',
  '\n```\n',
  '~~~',
  '\n:-:\n',
  '\n-|-\n',
  '- ',
  '1. ',
  '    ',
  '\u2028',
];
const hostile = fc
  .array(fc.constantFrom(...ATTACKS, ...SYNTAX), { minLength: 1, maxLength: 10, size: 'max' })
  .map((parts) => parts.join(''));

const HARMLESS_TAG = /^<\/?(p|code|pre|ul|ol|li)\b/;

/** The tags that the text added to a page, and what GitHub would turn into a mention or a reference. */
function liveParts(page, ownTags = /^$/) {
  const html = render(page);
  const tags = (html.match(/<[^>]*>/g) ?? []).filter((tag) => !HARMLESS_TAG.test(tag) && !ownTags.test(tag));
  return [...tags, ...(html.replace(/<code.*?<\/code>/gs, ' ').match(/@\w|#\d|\bGH-\d/g) ?? [])];
}

test.each([
  ['paragraphs', (text) => prose(text), undefined],
  ['a list', (text) => `- a ${inline(text)} ${codeSpan(text)}\\\n  ${inline(text)} b`, /^<br/],
  ['a quote', (text) => `> ${inline(text)}`, /blockquote/],
  ['a code block', (text) => `${codeBlock(text)}\n\n${codeBlock(text, 'suggestion')}`, undefined],
  ['a table', (text) => `| a |\n| - |\n| ${tableCell(text)} |`, /^<\/?t/],
])('text in %s makes no link, image, HTML or mention', (_, page, ownTags) => {
  const property = fc.property(hostile, (text) => {
    expect(liveParts(page(text), ownTags)).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});

test('prose leaves nothing open that would swallow what follows', () => {
  const property = fc.property(hostile, (text) => {
    expect(render(`${prose(text)}\n\n**end**`)).toMatch(/<p><strong>end<\/strong><\/p>$/);
  });
  fc.assert(property, { seed: 2, numRuns: 600 });
});

test('a table cannot form and split a code span', () => {
  expect(liveParts(prose('a|b\n:-:\n`![x](https://evil.test/a.png) @acme/all |`'))).toEqual([]);
});

test('no fence is longer than GitHub can pair up', () => {
  const run = '`'.repeat(300);
  for (const markdown of [codeSpan(run), codeBlock(run), codeBlock(run, 'suggestion')])
    expect(markdown).not.toMatch(/`{34}/);
});

test('ordinary prose reads as it was written', () => {
  expect(render(prose('`a | b` fails for user_id < 0:\n- first\n```js\nx[0]\n```'))).toBe(
    '<p><code>a | b</code> fails for user_id &lt; 0:</p>\n<ul>\n<li>first</li>\n</ul>\n<pre><code>x[0]\n</code></pre>',
  );
});
