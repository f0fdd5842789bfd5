import { statSync } from 'node:fs';
import { statsPage } from '../stats/page.js';
import { readRuns } from '../stats/read-runs.js';
import { sections, statsHeadline } from '../stats/sections.js';
import { type Stats, summarize } from '../stats/summarize.js';
import { UserError } from '../util/errors.js';
import type { Flags } from './flags.js';
import type { Terminal } from './terminal.js';

export function stats(folder: string, format: Flags['format'], terminal: Terminal): void {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`${folder} is not a folder. Name the folder that holds the reports.`);
  const found = readRuns(folder);
  for (const { path, reason } of found.unreadable) terminal.warn(`${path} is left out: ${reason}.`);
  if (!found.runs.length)
    throw new UserError(`No readable report.json was found below ${folder}. Download and unpack the artifacts there.`);

  const summary = summarize(found);
  if (format === 'json') terminal.print(`${JSON.stringify(summary, undefined, 2)}\n`);
  else if (format === 'html') terminal.print(statsPage(summary));
  else printStats(summary, terminal);
}

function printStats(summary: Stats, terminal: Terminal): void {
  terminal.paragraph(statsHeadline(summary));
  for (const { title, tables, notes } of sections(summary)) {
    terminal.print(`\n${title.toUpperCase()}\n\n`);
    for (const { header, rows } of tables) {
      terminal.table([header, ...rows.map(({ name, figures }) => [name, ...figures.map((figure) => ({ figure }))])]);
      terminal.print('\n');
    }
    for (const note of notes) terminal.paragraph(note);
  }
}
