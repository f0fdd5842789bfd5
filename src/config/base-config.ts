// The team's rules are read from the base branch's tip, so that a pull request cannot set its own.

import type { CommitRange, Tree } from '../git/repository.js';
import { UserError } from '../util/errors.js';
import { LIMITS } from '../util/limits.js';
import { parseConfig } from './config-file.js';
import { configPath, mergeRules, type Rules } from './rules.js';
import { type Config, type Inputs, inputsSchema } from './schema.js';

const DEFAULT_PATH = inputsSchema.shape['config-file'].parse(undefined);

/** The base branch has a config file, and it is not valid. */
export class BrokenConfigError extends UserError {}

/** The config file in a commit. The default one may also be spelled `.yaml`. */
export function findConfigFile(tree: Tree, path: string): { path: string; id: string } | undefined {
  const spelled = path === DEFAULT_PATH && !tree.has(path) ? path.replace(/yml$/, 'yaml') : path;
  const id = tree.get(spelled);
  return id === undefined ? undefined : { path: spelled, id };
}

export async function readRules(range: CommitRange, inputs: Inputs): Promise<Rules> {
  return mergeRules(inputs, await readConfig(range, configPath(inputs)));
}

async function readConfig({ repository, baseTip, head }: CommitRange, path: string | undefined): Promise<Config> {
  if (!path) return {};
  const tree = await repository.tree(baseTip);
  const file = findConfigFile(tree, path);
  if (!file) {
    if (path === DEFAULT_PATH || (await repository.tree(head)).has(path)) return {};
    throw new UserError(`config-file: the base branch has no file ${path}. Fix the path, or set it to "none".`);
  }
  const parsed = parseConfig(await repository.text(file.id, LIMITS.configBytes));
  if ('config' in parsed) return parsed.config;
  throw new BrokenConfigError(
    `config-file ${file.path}, line ${parsed.line}, on the base branch: ${parsed.problem} Until then, "config-file: none" ignores it.`,
  );
}
