// The team's rules are read from the base branch's tip, so that a pull request cannot set its own.

import type { CommitRange, Tree } from '../git/repository.js';
import { UserError } from '../util/errors.js';
import { LIMITS } from '../util/limits.js';
import { atLeast } from '../util/severity.js';
import { parseConfig } from './config-file.js';
import { configPath, layerOf, mergeRules, type Rules } from './rules.js';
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
  const { localConfig } = range;
  const config = localConfig ? parseLocalConfig(localConfig) : await readConfig(range, configPath(inputs));
  const rules = mergeRules(inputs, config);
  const { failOn, minSeverity, sources } = rules;
  if (failOn === 'none' || atLeast(failOn, minSeverity)) return rules;

  const failOnLayer = layerOf(sources, 'fail-on');
  const minSeverityLayer = layerOf(sources, 'min-severity');
  const message = `fail-on (${failOn}, ${failOnLayer}) is below min-severity (${minSeverity}, ${minSeverityLayer}), so findings that are not posted could fail the step. Raise fail-on or lower min-severity.`;
  // A pull request that corrects the file must be able to pass.
  const fileIsInvolved = failOnLayer === 'config file' || minSeverityLayer === 'config file';
  throw fileIsInvolved ? new BrokenConfigError(message) : new UserError(message);
}

function parseLocalConfig({ path, text }: NonNullable<CommitRange['localConfig']>): Config {
  const parsed = parseConfig(text);
  if ('config' in parsed) return parsed.config;
  throw new UserError(`--config ${path}, line ${parsed.line}: ${parsed.problem}`);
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
