import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { chromium } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { inlineComment, summaryComment } from '../../src/report/comments.js';
import { FORMATS } from '../../src/report/formats.js';
import { terminalReport } from '../../src/report/terminal.js';
import { logLine } from '../../src/util/log.js';
import { Redactor } from '../../src/util/redactor.js';
import { closeAfterTest } from '../support/pull-request.js';

// A report.json of format 1, as release 1.0.0 wrote it.
const REPORT = JSON.parse(readFileSync('test/fixtures/report-v1.json', 'utf8'));
const CHROMIUM = spawnSync('sh', ['-c', 'command -v chromium || command -v google-chrome'], {
  encoding: 'utf8',
}).stdout.trim();

const scraps = [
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
const hostile = fc.array(fc.constantFrom(...scraps), { minLength: 1, maxLength: 10 }).map((parts) => parts.join(''));

function reportWith([path, title, body, code, reason]) {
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
const hostileReport = fc.tuple(hostile, hostile, hostile, hostile, hostile).map(reportWith);

describe('text stays text', () => {
  test('in Markdown', () => {
    const markdown = new MarkdownIt({ html: true, linkify: true });
    markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
    const render = (report) => [
      inlineComment(report.findings[0]),
      summaryComment(report, { bodyChars: 999, findings: 9, files: 9 }),
      FORMATS.md(report),
    ];
    const structure = (page) =>
      markdown
        .render(page)
        .match(/<\/?(a|img|script|details|sub|table|td|h\d|blockquote)\b[^>]*>|language-suggestion/g);
    const expected = render(reportWith(Array(5).fill('plain'))).map(structure);
    fc.assert(
      fc.property(hostileReport, (report) => {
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
      fc.property(hostileReport, hostile, (report, text) => {
        const output = `${terminalReport(report, false)}${logLine(new Redactor(), text)}`;
        expect(output).not.toMatch(/^\s*::|##\[|[^\P{Cc}\n\t]/mu);
      }),
    );
  });

  test('in HTML', () => {
    const tags = (report) => FORMATS.html(report).match(/<(?!\/?code>)[^>\s]*/g);
    const expected = tags(reportWith(Array(5).fill('plain')));
    fc.assert(fc.property(hostileReport, (report) => void expect(tags(report)).toEqual(expected)));
  });
});

test('SARIF has the open findings, with levels, places and fingerprints', () => {
  const [run] = JSON.parse(
    FORMATS.sarif({ ...REPORT, findings: REPORT.findings.map((finding) => ({ ...finding, path: 'a b/#.ts' })) }),
  ).runs;
  expect(
    run.results.map(({ level, locations, partialFingerprints }) => [
      level,
      locations[0].physicalLocation.artifactLocation.uri,
      Boolean(partialFingerprints),
    ]),
  ).toEqual([
    ['error', 'a%20b/%23.ts', true],
    ['warning', 'a%20b/%23.ts', true],
    ['note', 'a%20b/%23.ts', false],
  ]);
});

test.skipIf(!CHROMIUM)('the page filters, follows the colour scheme and loads nothing', async () => {
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-quic', '--disable-sync'];
  const page = await closeAfterTest(await chromium.launch({ executablePath: CHROMIUM, args })).newPage();
  const trouble = [];
  for (const event of ['request', 'pageerror', 'console']) page.on(event, (what) => trouble.push(String(what)));
  await page.setContent(FORMATS.html(REPORT));
  const shown = () => page.locator('article:visible .tag').allTextContents();
  expect(await shown()).toEqual(['high', 'medium', 'low']);
  await page.uncheck('[name=low]');
  expect(await shown()).toEqual(['high', 'medium']);
  await page.selectOption('select', { label: REPORT.findings[1].path });
  expect(await shown()).toEqual(['medium']);
  expect(await page.locator('svg rect').count()).toBe(REPORT.timeline.length);

  const background = async (colorScheme) =>
    (await page.emulateMedia({ colorScheme })) ?? page.evaluate('getComputedStyle(document.body).backgroundColor');
  expect([await background('light'), await background('dark'), trouble]).toEqual([
    'rgb(255, 255, 255)',
    'rgb(13, 17, 23)',
    [],
  ]);
});
