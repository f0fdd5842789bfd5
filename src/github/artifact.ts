import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FORMATS } from '../report/formats.js';
import type { Report } from '../report/report.js';
import { sleep } from '../util/clock.js';
import { messageOf } from '../util/errors.js';
import { digest } from '../util/hash.js';
import type { Runtime } from '../util/runtime.js';
import { shorten } from '../util/text.js';

// Without a timeout, the artifact client would keep retrying for minutes.
const UPLOAD_TIMEOUT_MS = 45_000;

export function loadUploader(): Promise<typeof import('@actions/artifact')> {
  return import('@actions/artifact');
}

/** The upload needs this global, which Node.js loads on first use. */
export async function loadFormData(): Promise<unknown> {
  return FormData;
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
  const upload = async (artifactName: string): Promise<unknown> =>
    (await loadUploader()).default.uploadArtifact(artifactName, files, folder, { retentionDays });
  const retryWithUniqueName = async (error: unknown): Promise<void> => {
    if (!/\b409\b|already exists/.test(messageOf(error))) throw error;
    const uniqueName = `${name}-${digest(folder, 6, 'hex')}`;
    await upload(uniqueName);
    log.warn(
      `Another job has an artifact called ${name}, so this one is ${uniqueName}. Give each job its own name input.`,
    );
  };
  const done = new AbortController();
  const timeout = sleep(clock, UPLOAD_TIMEOUT_MS, done.signal).then(() =>
    done.signal.aborted ? undefined : Promise.reject(new Error('it timed out')),
  );
  try {
    await Promise.race([upload(name).catch(retryWithUniqueName), timeout]);
  } catch (error) {
    log.warn(
      `The artifact could not be uploaded (${shorten(messageOf(error), 300)}). The findings are in the job summary, and the report is in ${folder} (the report-path output).`,
    );
  } finally {
    done.abort();
  }
}
