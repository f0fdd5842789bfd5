import { withoutCredentials } from '../diff/credentials.js';
import { cleanLine } from '../diff/hunks.js';
import { foldersOf } from '../diff/paths.js';
import type { CommitRange } from '../git/repository.js';
import { LIMITS } from '../util/limits.js';

// Most specific to a review first, since the size limit cuts from the end.
const FILE_NAMES = ['REVIEW.md', 'AGENTS.md', 'CLAUDE.md'];

/** A file of house rules and the folder it applies to, which is empty for the root. */
export interface GuidelineFile {
  path: string;
  folder: string;
  text: string;
}

/** The rule files in the folders above `paths`, read from the base branch so that a change cannot set its own. */
export async function readGuidelineFiles(
  { repository, baseTip }: CommitRange,
  paths: readonly string[],
): Promise<GuidelineFile[]> {
  const tree = await repository.tree(baseTip);
  const folders = [...new Set(paths.flatMap(foldersOf))];
  const found = FILE_NAMES.flatMap((name) =>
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
