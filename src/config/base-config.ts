// The team's rules are read from the base branch's tip, so that a pull request cannot set its own.

import type { CommitRange } from '../git/repository.js';
import { UserError } from '../util/errors.js';
import { LIMITS } from '../util/limits.js';
import { parseConfig } from './config-file.js';
import { configPath, mergeRules, type Rules } from './rules.js';
import { type Config, type Inputs, inputsSchema } from './schema.js';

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
    throw new UserError(`config-file: the base branch has no file ${path}. Fix the path, or set it to "none".`);
  }
  const parsed = parseConfig(await repository.text(id, LIMITS.configBytes));
  if ('config' in parsed) return parsed.config;
  throw new UserError(
    `config-file ${path}, line ${parsed.line}, on the base branch: ${parsed.problem} Until then, "config-file: none" ignores it.`,
  );
}
