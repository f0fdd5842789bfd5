import { expect, test } from 'vitest';
import { statsPage } from '../../src/stats/page.js';
import { CHROMIUM, openPage } from '../support/browser.js';
import { reportOn, statsOf } from '../support/reports.js';

test.skipIf(!CHROMIUM)('the page draws its charts, keeps text as text, fits a phone and loads nothing', async () => {
  const markup = '<img src=x><b>bold</b>';
  const closed = [{ id: 'a', state: 'dismissed', reason: markup }];
  const stats = statsOf(reportOn(1), reportOn(3, { closed, repository: markup }), reportOn(3, { status: 'partial' }));
  const { page, unexpectedEvents } = await openPage();
  await page.setViewportSize({ width: 375, height: 700 });
  await page.setContent(statsPage(stats));

  const bars = page.getByRole('img', { name: 'Runs' }).locator('rect');
  expect(await bars.allTextContents()).toEqual([
    '2027-01-01, complete or skipped: 1',
    '2027-01-03, complete or skipped: 1',
    '2027-01-03, incomplete: 1',
  ]);
  expect((await bars.first().boundingBox()).height).toBeGreaterThan(20);
  expect(await page.getByRole('cell', { name: markup }).count()).toBe(4);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375);
  expect(unexpectedEvents).toEqual([]);
});
