import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../util/encoding.js';
import { messageOf } from '../util/errors.js';
import { digest } from '../util/hash.js';
import { megabytes } from '../util/limits.js';
import { type Run, reportSchema, toRun } from './run.js';

export interface UnreadableFile {
  path: string;
  reason: string;
}

export interface RunsOnDisk {
  runs: Run[];
  unreadable: UnreadableFile[];
  /** Reports that were left out because they are copies of another. */
  copies: number;
}

const MAX_REPORT_BYTES = 128 * 1024 * 1024;

/** Reads every report.json below `root`. For many small files, synchronous calls are the quickest. */
export function readRuns(root: string): RunsOnDisk {
  const found: RunsOnDisk = { runs: [], unreadable: [], copies: 0 };
  const seen = new Set<string>();
  for (const path of findReports(root, found.unreadable)) {
    try {
      const { run, identity } = readRun(path);
      if (identity && seen.has(identity)) found.copies += 1;
      else found.runs.push(run);
      if (identity) seen.add(identity);
    } catch (error) {
      found.unreadable.push({ path, reason: messageOf(error) });
    }
  }
  return found;
}

/** Links to folders are not followed, since they could form a loop. */
function* findReports(folder: string, unreadable: UnreadableFile[]): Generator<string> {
  let entries: Dirent[] = [];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    unreadable.push({ path: folder, reason: messageOf(error) });
  }
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) yield* findReports(path, unreadable);
    else if (entry.name.toLowerCase() === 'report.json') yield path;
  }
}

function readRun(path: string): { run: Run; identity?: string } {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error('it is not a regular file');
  if (stats.size > MAX_REPORT_BYTES) throw new Error(`it is over ${megabytes(MAX_REPORT_BYTES)}`);
  const parsed = reportSchema.safeParse(parseJson(decodeText(readFileSync(path))));
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    const isNewer = issue?.path[0] === 'version' && issue.code === 'too_big';
    if (isNewer) throw new Error('it has a newer format; upgrade diffpool');
    throw new Error(`it is not a diffpool report (${issue?.path.join('.') || 'its content'} is missing or not valid)`);
  }
  const report = parsed.data;
  // Without both, two equal reports may be two attempts of one run.
  const identity = report.run && report.createdAt ? digest([report], 22) : undefined;
  return { run: toRun(report, stats.mtimeMs), identity };
}

/** The parser's own message is left out, because it quotes the file. */
function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error('it is not valid JSON');
  }
}
