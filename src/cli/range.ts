import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { isPrivate } from '../diff/private-files.js';
import { openCommitRange, openLocalRange, openUncommittedRange } from '../git/local.js';
import type { CommitRange } from '../git/repository.js';
import { WorkingCopy } from '../git/working-copy.js';
import { decodeText } from '../util/encoding.js';
import { messageOf, UserError } from '../util/errors.js';
import { LIMITS } from '../util/limits.js';
import type { Flags } from './flags.js';
import type { CommandContext } from './terminal.js';

/** The change that the flags choose. */
export async function openRange(context: CommandContext): Promise<CommitRange> {
  const { flags, folder, scratch } = context;
  const localConfig = flags.config === undefined ? undefined : await readLocalConfig(folder, flags.config);
  if (!flags.staged && !flags.uncommitted) return { ...(await openCommits(context)), localConfig };
  const work = { base: flags.base, stagedOnly: Boolean(flags.staged), isPrivate };
  return { ...(await openUncommittedRange(folder, work, scratch)), localConfig };
}

export function noChangesMessage({ staged, uncommitted, commit }: Flags): string {
  if (staged) return 'Nothing is staged.';
  if (uncommitted) return 'There are no changes in the working tree.';
  return commit === undefined ? 'There are no changes between --base and --head.' : 'The commit changes nothing.';
}

async function openCommits({ flags, folder, scratch, terminal }: CommandContext): Promise<CommitRange> {
  const [range, isDirty] = await Promise.all([
    flags.commit === undefined
      ? openLocalRange(folder, flags, scratch)
      : openCommitRange(folder, flags.commit, scratch),
    WorkingCopy.open(folder).then((copy) => copy.hasUncommittedWork()),
  ]);
  if (isDirty) terminal.info('Uncommitted work is left out. Review it with --staged or --uncommitted.');
  return range;
}

async function readLocalConfig(folder: string, path: string): Promise<CommitRange['localConfig']> {
  const file = resolve(folder, path);
  try {
    if ((await stat(file)).size > LIMITS.configBytes) return { path };
    return { path, text: decodeText(await readFile(file)) };
  } catch (error) {
    throw new UserError(`--config: ${path} cannot be read (${messageOf(error)}). Check the path.`);
  }
}
