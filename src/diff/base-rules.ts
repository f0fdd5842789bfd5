// The team's rules are read from the base branch's tip, so that a pull request cannot set its own.
import { parseConfig } from '../settings/config-file.js';
import { configPath, mergeRules, type Rules } from '../settings/rules.js';
import { type Config, type Inputs, inputsSchema } from '../settings/schema.js';
import { UserError } from '../support/errors.js';
import { LIMITS } from '../support/limits.js';
import { withoutCredentials } from './credentials.js';
import { cleanLine } from './hunks.js';
import { foldersOf } from './paths.js';
import type { Range } from './repository.js';

// Most specific to a review first, since the size limit cuts from the end.
const GUIDE_NAMES = ['REVIEW.md', 'AGENTS.md', 'CLAUDE.md'];

/** A rules file and the folder that it governs, which is empty for the root. */
export interface Guide {
  path: string;
  folder: string;
  text: string;
}

export async function readRules(range: Range, inputs: Inputs): Promise<Rules> {
  return mergeRules(inputs, await readConfig(range, configPath(inputs)));
}

async function readConfig({ repository, baseTip, head }: Range, path: string | undefined): Promise<Config> {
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
export async function readGuides({ repository, baseTip }: Range, paths: readonly string[]): Promise<Guide[]> {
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
