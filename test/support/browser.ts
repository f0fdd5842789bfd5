import { spawnSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { closeAfterTest } from './pull-request.js';

export const CHROMIUM = spawnSync('sh', ['-c', 'command -v chromium || command -v google-chrome'], {
  encoding: 'utf8',
}).stdout.trim();

/** A new page, and a list that collects its requests, errors and console messages. */
export async function openPage() {
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-quic', '--disable-sync'];
  const page = await closeAfterTest(await chromium.launch({ executablePath: CHROMIUM, args })).newPage();
  const unexpectedEvents = [];
  for (const event of ['request', 'pageerror', 'console'])
    page.on(event, (what) => unexpectedEvents.push(String(what)));
  return { page, unexpectedEvents };
}
