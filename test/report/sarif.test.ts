import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FORMATS } from '../../src/report/formats.js';

const REPORT = JSON.parse(readFileSync('test/fixtures/report-v1.json', 'utf8'));

test('SARIF has the open findings, with levels, encoded paths and fingerprints', () => {
  const findings = REPORT.findings.map((finding) => ({ ...finding, fingerprint: finding.id, path: 'a b/#.ts' }));
  const { results } = JSON.parse(FORMATS.sarif({ ...REPORT, findings })).runs[0];
  const locations = [{ physicalLocation: { artifactLocation: { uri: 'a%20b/%23.ts' } } }];
  expect(results).toMatchObject([
    { level: 'error', locations, partialFingerprints: { primaryLocationLineHash: `${findings[0].id}:1` } },
    { level: 'warning', locations, partialFingerprints: { 'diffpool/v1': findings[1].id } },
    { level: 'note', locations },
  ]);
  expect(results[2]).not.toHaveProperty('partialFingerprints');
});
