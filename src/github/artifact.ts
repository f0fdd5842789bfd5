import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FORMATS } from '../report/formats.js';
import type { Report } from '../report/report.js';
import { sleep } from '../util/clock.js';
import { messageOf } from '../util/errors.js';
import { digest } from '../util/hash.js';
import type { Runtime } from '../util/runtime.js';
import { shorten } from '../util/text.js';

// The client itself would go on retrying for minutes.
const UPLOAD_MS = 45_000;

export function loadUploader(): Promise<typeof import('@actions/artifact')> {
  return import('@actions/artifact');
}

/** Writes the report's files to a folder that outlives the step, and returns it. */
export async function writeReport(report: Report, temp: string): Promise<string> {
  const folder = await mkdtemp(join(temp, 'diffpool-report-'));
  await Promise.all(
    Object.entries(FORMATS).map(([extension, render]) =>
      writeFile(join(folder, `report.${extension}`), render(report)),
    ),
  );
  return folder;
}

export async function uploadReport(
  folder: string,
  name: string,
  retentionDays: number,
  { clock, log }: Runtime,
): Promise<void> {
  const files = Object.keys(FORMATS).map((extension) => join(folder, `report.${extension}`));
  const upload = async (as: string): Promise<unknown> =>
    (await loadUploader()).default.uploadArtifact(as, files, folder, { retentionDays });
  const underAnotherName = async (error: unknown): Promise<void> => {
    if (!/\b409\b|already exists/.test(messageOf(error))) throw error;
    const other = `${name}-${digest(folder, 6, 'hex')}`;
    await upload(other);
    log.warn(`Another job has an artifact called ${name}, so this one is ${other}. Give each job its own name input.`);
  };
  const done = new AbortController();
  const tooSlow = sleep(clock, UPLOAD_MS, done.signal).then(() =>
    done.signal.aborted ? undefined : Promise.reject(new Error('it took too long')),
  );
  try {
    await Promise.race([upload(name).catch(underAnotherName), tooSlow]);
  } catch (error) {
    log.warn(
      `The artifact could not be uploaded (${shorten(messageOf(error), 300)}). The findings are in the job summary, and the report is in ${folder} (the report-path output).`,
    );
  } finally {
    done.abort();
  }
}
