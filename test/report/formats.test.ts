import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { summaryComment } from '../../src/report/comments.js';
import { FORMATS } from '../../src/report/formats.js';
import { terminalReport } from '../../src/report/terminal.js';
import { threadComment } from '../../src/report/thread-comment.js';
import { logLine } from '../../src/util/log.js';
import { Redactor } from '../../src/util/redactor.js';

// A report.json of format 1, as release 1.0.0 wrote it.
const REPORT = JSON.parse(readFileSync('test/fixtures/report-v1.json', 'utf8'));

const MARKUP_FRAGMENTS = [
  '@acme/all',
  '![x](https://evil.test/a.png)',
  '[a]: https://evil.test',
  '<img src=x>',
  '<script>',
  '<!-- diffpool:summary:diffpool ',
  '-->',
  '</details>',
  '`',
  '``',
  '```',
  '```suggestion',
  '~~~',
  '|',
  '\\',
  '\n',
  '\r',
  '\n\n',
  '    ',
  '# ',
  '> ',
  '- ',
  'https://evil.test',
  'www.evil.test',
  '&#64;acme',
  '::error::',
  '##[error]',
  '\u001b[2J',
  'a',
  ' ',
];
const untrustedText = fc
  .array(fc.constantFrom(...MARKUP_FRAGMENTS), { minLength: 1, maxLength: 10 })
  .map((parts) => parts.join(''));

function reportWith({ path, title, body, code, reason }) {
  const finding = {
    ...REPORT.findings[0],
    path,
    title,
    body,
    code: [code],
    placement: 'summary',
    suggestion: { code, oneClick: false },
    check: { result: 'unsure', reason },
  };
  return {
    ...REPORT,
    findings: [finding],
    files: [{ path, status: 'failed', reason }],
    keys: [{ ...REPORT.keys[0], reason }],
  };
}

const everyField = (value) => ({ path: value, title: value, body: value, code: value, reason: value });
const untrustedReport = fc.record(everyField(untrustedText)).map(reportWith);

describe('untrusted text is never interpreted as markup or a command', () => {
  test('in Markdown', () => {
    const markdown = new MarkdownIt({ html: true, linkify: true });
    markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
    const render = (report) => [
      threadComment(report.findings[0], true),
      summaryComment(report, { bodyChars: 999, findings: 9, files: 9 }),
      FORMATS.md(report),
    ];
    const structure = (page) =>
      markdown
        .render(page)
        .match(/<\/?(a|img|script|details|sub|table|td|h\d|blockquote)\b[^>]*>|language-suggestion/g);
    const expected = render(reportWith(everyField('plain'))).map(structure);
    fc.assert(
      fc.property(untrustedReport, (report) => {
        const pages = render(report);
        expect(pages.map(structure)).toEqual(expected);
        expect(pages.join()).not.toContain('<!--');
        for (const page of pages)
          expect(markdown.render(page).replace(/<code.*?<\/code>/gs, '')).not.toContain('@acme');
      }),
      { numRuns: 1500 },
    );
  });

  test('in a log and on a terminal', () => {
    fc.assert(
      fc.property(untrustedReport, untrustedText, (report, text) => {
        const output = `${terminalReport(report, false)}${logLine(new Redactor(), text)}`;
        expect(output).not.toMatch(/^\s*::|##\[|[^\P{Cc}\n\t]/mu);
      }),
    );
  });

  test('in HTML', () => {
    const tags = (report) => FORMATS.html(report).match(/<(?!\/?code>)[^>\s]*/g);
    const expected = tags(reportWith(everyField('plain')));
    fc.assert(
      fc.property(untrustedReport, (report) => {
        expect(tags(report)).toEqual(expected);
      }),
    );
  });
});
