import type { TimelineSpan } from '../pool/key.js';
import { html } from './escape.js';
import type { Report } from './report.js';

const ROW = { height: 7, gap: 2 };
const KINDS: TimelineSpan['kind'][] = ['answered', 'rate-limited', 'failed', 'abandoned', 'cooling'];

/** The chart of one key. Concurrent requests get separate rows, and cooldowns are bands behind them. */
function chart(spans: readonly TimelineSpan[], totalMs: number): string {
  const rowEnds: number[] = [];
  const bars = spans
    .toSorted((a, b) => Number(b.kind === 'cooling') - Number(a.kind === 'cooling') || a.start - b.start)
    .map((span) => {
      const left = (100 * span.start) / totalMs;
      const width = Math.max(0.3, (100 * (span.end - span.start)) / totalMs - 0.15);
      const position = `x="${left.toFixed(2)}%" width="${width.toFixed(2)}%"`;
      const title = `<title>${span.kind}, ${((span.end - span.start) / 1000).toFixed(1)} s</title>`;
      if (span.kind === 'cooling') return `<rect class="cooling" ${position} height="100%">${title}</rect>`;
      const freeRow = rowEnds.findIndex((end) => end <= span.start);
      const row = freeRow < 0 ? rowEnds.length : freeRow;
      rowEnds[row] = span.end;
      return `<rect class="${span.kind}" ${position} y="${ROW.gap + row * (ROW.height + ROW.gap)}" height="${ROW.height}">${title}</rect>`;
    });
  return `<svg role="img" aria-label="Requests and cooldowns" height="${ROW.gap + Math.max(1, rowEnds.length) * (ROW.height + ROW.gap)}">${bars.join('')}</svg>`;
}

export function timelineHtml({ keys, timeline }: Report): string {
  const totalMs = timeline.reduce((last, span) => Math.max(last, span.end), 1);
  const legend = KINDS.map((kind) => `<span class="${kind}">${kind}</span>`).join('');
  const charts = keys.map((key) => {
    const facts = [
      `${key.requests} requests`,
      `${key.rateLimits} rate limited`,
      `${key.coolingSeconds} s cooling`,
      key.reason ?? [],
    ]
      .flat()
      .join(' · ');
    const spans = timeline.filter((span) => span.key === key.label);
    return `<div><b>Key ${html(key.label)}</b> <span class="tag ${key.state}">${key.state}</span> <span class="muted">${html(facts)}</span></div>${chart(spans, totalMs)}`;
  });
  return `<p class="legend muted">${legend}<b>0 to ${(totalMs / 1000).toFixed(1)} s</b></p>${charts.join('\n')}`;
}
