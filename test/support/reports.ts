import { mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readRuns } from '../../src/stats/read-runs.js';
import { summarize } from '../../src/stats/summarize.js';
import { closeAfterTest } from './pull-request.js';

export const RELEASE_1_REPORT = JSON.parse(readFileSync('test/fixtures/report-v1.json', 'utf8'));
export const FILE_TIME = new Date('2026-12-01T12:00:00Z');

/** A report without findings, from a day of January 2027. */
export function reportOn(day, fields = {}) {
  const createdAt = new Date(Date.UTC(2027, 0, day)).toISOString();
  return { ...RELEASE_1_REPORT, repository: 'acme/shop', createdAt, findings: [], closed: [], ...fields };
}

/** The statistics of a folder that holds these reports, or files with this raw content. */
export function statsOf(...reports) {
  const root = mkdtempSync(join(tmpdir(), 'diffpool-test-'));
  closeAfterTest({ close: () => rmSync(root, { recursive: true }) });
  for (const [index, report] of reports.entries()) {
    const folder = join(root, String(index), 'diffpool');
    mkdirSync(folder, { recursive: true });
    const isRaw = typeof report === 'string' || Buffer.isBuffer(report);
    writeFileSync(join(folder, 'report.json'), isRaw ? report : JSON.stringify(report));
    utimesSync(join(folder, 'report.json'), FILE_TIME, FILE_TIME);
  }
  return summarize(readRuns(root));
}
