// Findings that need no model.

import { findConfigFile } from '../config/base-config.js';
import { parseConfig } from '../config/config-file.js';
import { configPath } from '../config/rules.js';
import type { Inputs } from '../config/schema.js';
import type { ChangedFile } from '../diff/changes.js';
import { OWN_KEY } from '../diff/credentials.js';
import type { CommitRange, Repository } from '../git/repository.js';
import { least } from '../util/collections.js';
import { LIMITS } from '../util/limits.js';
import { anchorOf } from './anchor-resolver.js';
import type { Finding } from './finding.js';

export async function ruleFindings(
  { repository, head }: CommitRange,
  files: readonly ChangedFile[],
  inputs: Inputs,
): Promise<Finding[]> {
  const path = configPath(inputs);
  const config = path === undefined ? undefined : findConfigFile(await repository.tree(head), path);
  return [...secretFindings(files), ...(await configFindings(repository, files, config?.path))];
}

function secretFindings(files: readonly ChangedFile[]): Finding[] {
  return files.flatMap(({ path, addedSecrets, isUtf16 }) =>
    addedSecrets.map(({ kind, line }) => ({
      // GitHub keeps a copy of the line with an inline comment, and mails it out, so a key of the pool gets none.
      ...anchorOf(path, [line], kind !== OWN_KEY && !isUtf16),
      severity: 'high' as const,
      title: `A credential is committed here (${kind})`,
      body: 'Anyone who can read this repository can use it, and it stays in the history after the line is removed. Revoke it, and read its replacement from a secret store. It was not sent to the model.',
      byRule: true,
    })),
  );
}

/** A pull request's own config file is not applied, but a broken one would stop every review once it is merged. */
async function configFindings(
  repository: Repository,
  files: readonly ChangedFile[],
  path: string | undefined,
): Promise<Finding[]> {
  const file = files.find((changed) => changed.path === path);
  const parsed = file?.after && parseConfig(await repository.text(file.after.id, LIMITS.configBytes));
  if (!file || !parsed || 'config' in parsed) return [];
  const nearest = least(
    file.hunks.flat().filter(({ sign, text }) => sign !== '-' && text.trim()),
    ({ number }) => Math.abs(number - parsed.line),
  );
  const anchor = anchorOf(file.path, [nearest ?? { sign: ' ', number: parsed.line, text: '' }], nearest !== undefined);
  const body = `Line ${parsed.line}: ${parsed.problem} Once this is merged, every review will stop with this error.`;
  return [{ ...anchor, severity: 'high', title: 'This config file is not valid', body, byRule: true }];
}
