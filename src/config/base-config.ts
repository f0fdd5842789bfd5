// The team's rules are read from the base branch's tip, so that a pull request cannot set its own.

import { withoutCredentials } from '../diff/credentials.js';
import { cleanLine } from '../diff/hunks.js';
import { foldersOf } from '../diff/paths.js';
import type { CommitRange } from '../git/repository.js';
import { UserError } from '../util/errors.js';
import { LIMITS } from '../util/limits.js';
import { parseConfig } from './config-file.js';
import { configPath, mergeRules, type Rules } from './rules.js';
import { type Config, type Inputs, inputsSchema } from './schema.js';

// Most specific to a review first, since the size limit cuts from the end.
const GUIDE_NAMES = ['REVIEW.md', 'AGENTS.md', 'CLAUDE.md'];

/** A rules file and the folder that it governs, which is empty for the root. */
export interface GuidelineFile {
  path: string;
  folder: string;
  text: string;
}

export async function readRules(range: CommitRange, inputs: Inputs): Promise<Rules> {
  return mergeRules(inputs, await readConfig(range, configPath(inputs)));
}

async function readConfig({ repository, baseTip, head }: CommitRange, path: string | undefined): Promise<Config> {
  if (!path) return {};
  const tree = await repository.tree(baseTip);
  const isDefault = path === inputsSchema.shape['config-file'].parse(undefined);
  const id = tree.get(path) ?? (isDefault ? tree.get(path.replace(/yml$/, 'yaml')) : undefined);
  if (!id) {
    if (isDefault || (await repository.tree(head)).has(path)) return {};
    throw new UserError(`config-file: the base branch has no file ${path}. Mend the path, or set it to "none".`);
  }
  const parsed = parseConfig(await repository.text(id, LIMITS.configBytes));
  if ('config' in parsed) return parsed.config;
  throw new UserError(
    `config-file ${path}, line ${parsed.line}, on the base branch: ${parsed.problem} Until then, "config-file: none" ignores it.`,
  );
}

/** The guides in the folders above `paths`. */
export async function readGuidelineFiles(
  { repository, baseTip }: CommitRange,
  paths: readonly string[],
): Promise<GuidelineFile[]> {
  const tree = await repository.tree(baseTip);
  const folders = [...new Set(paths.flatMap(foldersOf))];
  const found = GUIDE_NAMES.flatMap((name) =>
    folders.flatMap((folder) => {
      const id = tree.get(folder + name);
      return id ? [{ path: folder + name, folder, id }] : [];
    }),
  );
  const sizes = await repository.sizes(found.map(({ id }) => id));
  const readable = found.filter(({ id }) => (sizes.get(id) ?? 0) <= LIMITS.fileBytes);
  const contents = await repository.blobs(readable.map(({ id }) => id));
  return readable.map(({ path, folder, id }) => {
    const lines = withoutCredentials(path, String(contents.get(id)).split('\n').map(cleanLine));
    return {
      path,
      folder,
      text: lines
        .join('\n')
        .trim()
        .slice(0, LIMITS.houseRuleChars + 1),
    };
  });
}
