import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FORMATS } from '../../src/report/formats.js';
import { CHROMIUM, openPage } from '../support/browser.js';

// A report.json of format 1, as release 1.0.0 wrote it.
const REPORT = JSON.parse(readFileSync('test/fixtures/report-v1.json', 'utf8'));

test.skipIf(!CHROMIUM)('the page filters, follows the colour scheme and loads nothing', async () => {
  const { page, unexpectedEvents } = await openPage();
  await page.setContent(FORMATS.html(REPORT));
  const shown = () => page.locator('article:visible .tag').allTextContents();
  expect(await shown()).toEqual(['high', 'medium', 'low']);
  await page.uncheck('[name=low]');
  expect(await shown()).toEqual(['high', 'medium']);
  await page.selectOption('select', { label: REPORT.findings[1].path });
  expect(await shown()).toEqual(['medium']);
  expect(await page.locator('svg rect').count()).toBe(REPORT.timeline.length);

  const background = async (colorScheme) => {
    await page.emulateMedia({ colorScheme });
    return page.evaluate('getComputedStyle(document.body).backgroundColor');
  };
  expect(await background('light')).toBe('rgb(255, 255, 255)');
  expect(await background('dark')).toBe('rgb(13, 17, 23)');
  expect(unexpectedEvents).toEqual([]);
});
