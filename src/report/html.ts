import { createHash } from 'node:crypto';
import { SEVERITIES } from '../util/severity.js';
import { displayPath } from '../util/text.js';
import { html } from './escape.js';
import { SCRIPT, STYLE } from './page-assets.js';
import type { Report, ReportedFinding } from './report.js';
import { timelineHtml } from './timeline.js';
import { findingNote, formatLocation, headline, shortId, totals, warnings } from './wording.js';

const FILE_ORDER = ['failed', 'reviewed', 'unchanged', 'skipped'];
const MAX_FILES_SHOWN_EXPANDED = 20;
const PLACEMENT_LABELS = {
  inline: 'commented inline',
  summary: 'in the summary',
  artifact: 'not posted',
  discarded: 'not posted',
};

const filterGroup = (finding: ReportedFinding): string =>
  finding.placement === 'discarded' ? 'discarded' : finding.severity;

function findingArticle(finding: ReportedFinding, paths: readonly string[]): string {
  const code = finding.code.map(
    (line, index) => `<span>${String(finding.startLine + index).padStart(4)}  </span>${html(line)}`,
  );
  const note = findingNote(finding);
  return `<article class="${filterGroup(finding)}" data-group="${filterGroup(finding)}" data-file="${paths.indexOf(finding.path)}">
<h3><span class="tag">${finding.severity}</span> ${html(finding.title)}</h3>
<div class="muted">${html(`${formatLocation(finding)} · ${PLACEMENT_LABELS[finding.placement]}`)}</div>
${code.length ? `<pre>${code.join('\n')}</pre>` : ''}
<p class="body">${html(finding.body).replace(/`([^`\n]+)`/g, '<code>$1</code>')}</p>
${finding.suggestion ? `<div class="muted">Suggested</div><pre>${html(finding.suggestion.code)}</pre>` : ''}
${note ? `<p class="muted">${html(note)}</p>` : ''}
${finding.dismissedBefore ? `<p><a href="${html(finding.dismissedBefore.url)}">The earlier dismissal</a></p>` : ''}
</article>`;
}

function findingsSection(report: Report): string {
  if (!report.findings.length) return '';
  const paths = [...new Set(report.findings.map(({ path }) => path))].sort();
  const checkboxes = [...SEVERITIES, 'discarded'].map((group) => {
    const total = report.findings.filter((finding) => filterGroup(finding) === group).length;
    return `<label><input type="checkbox" name="${group}"${group === 'discarded' ? '' : ' checked'}> ${group} (${total})</label>`;
  });
  const options = paths.map((path, index) => `<option value="${index}">${html(displayPath(path))}</option>`);
  return `<h2>Findings</h2>
<form>${checkboxes.join('')}<select name="file" aria-label="File"><option value="">All files</option>${options.join('')}</select><span id="shown" class="muted"></span></form>
${report.findings.map((finding) => findingArticle(finding, paths)).join('\n')}`;
}

function coverageSection({ files }: Report): string {
  const sorted = files.toSorted((a, b) => FILE_ORDER.indexOf(a.status) - FILE_ORDER.indexOf(b.status));
  const rows = sorted.map(
    ({ path, status, reason }) =>
      `<tr><td><code>${html(displayPath(path))}</code><td class="tag ${status}">${status}<td class="muted">${html(reason ?? '')}`,
  );
  const open = files.length <= MAX_FILES_SHOWN_EXPANDED || sorted[0]?.status === 'failed';
  return `<h2>Coverage</h2><details${open ? ' open' : ''}><summary>Every changed file</summary><table>${rows.join('\n')}</table></details>`;
}

function lookupsSection({ lookups = [] }: Report): string {
  if (!lookups.length) return '';
  const rows = lookups.map(
    ({ by, item, note = '' }) =>
      `<tr><td><code>${html(displayPath(item))}</code><td>${by}<td class="muted">${html(note)}`,
  );
  return `<details><summary>What the model asked for</summary><table>${rows.join('\n')}</table></details>`;
}

/** A self-contained page. Its content security policy allows only its own style and script. */
export function htmlReport(report: Report): string {
  const hash = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
  const subject = report.repository ? `${report.repository}#${report.pullRequest}` : report.name;
  const earlier = report.earlierRuns.map((url, index) => `<a href="${html(url)}">${index + 1}</a>`).join(', ');
  // A complete review is green only if it has no tracked findings.
  const headingClass = report.status === 'complete' && report.findings.some(({ id }) => id) ? '' : report.status;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${hash(STYLE)}; script-src ${hash(SCRIPT)}">
<title>${html(subject)}: ${report.status}</title>
<style>${STYLE}</style>
<h1 class="tag ${headingClass}">${html(headline(report))}</h1>
<p class="muted">${html(`${subject} · ${shortId(report.base)}…${shortId(report.head)} · ${totals(report)}`)}</p>
${warnings(report)
  .map((warning) => `<p class="warning">${html(warning)}</p>`)
  .join('')}
${earlier && `<p>More unposted findings are in the artifacts of these runs: ${earlier}.</p>`}
${findingsSection(report)}
${coverageSection(report)}
${lookupsSection(report)}
${report.timeline.length ? `<h2>Keys</h2>${timelineHtml(report)}` : ''}
<script>${SCRIPT}</script>
</html>
`;
}
