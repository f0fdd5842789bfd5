import { readRules } from '../config/base-config.js';
import { configPath } from '../config/rules.js';
import type { Inputs } from '../config/schema.js';
import { listChanges } from '../diff/changes.js';
import type { CommitRange } from '../git/repository.js';

/** Whether a pull request changes only the config file, to a valid one. Otherwise a broken file could never be fixed. */
export async function repairsConfig(range: CommitRange, inputs: Inputs): Promise<boolean> {
  const path = configPath(inputs) ?? '';
  const spellings = [path, path.replace(/yml$/, 'yaml')];
  const { files } = await listChanges(range, { exclude: [], include: [] });
  const paths = files.flatMap((file) => [file.path, file.previousPath ?? file.path]);
  if (!paths.length || !paths.every((changed) => spellings.includes(changed))) return false;
  return readRules({ ...range, baseTip: range.head }, inputs).then(
    () => true,
    () => false,
  );
}
