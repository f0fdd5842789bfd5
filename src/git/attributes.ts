import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { CommitRange } from './repository.js';

/** The changed paths and the paths at the head that the base branch marks `linguist-generated`. */
export async function generatedPaths(
  { repository, baseTip, head }: CommitRange,
  changed: readonly string[],
): Promise<Set<string>> {
  const files = [...(await repository.tree(baseTip))].filter(([path]) => /(^|\/)\.gitattributes$/.test(path));
  const contents = await repository.blobs(files.map(([, id]) => id));
  if (![...contents.values()].some((content) => content.includes('linguist-generated'))) return new Set();

  // An index that holds only the base's attribute files lets git apply its own matching rules to them.
  const emptyFolder = await mkdtemp(join(repository.scratch, 'attributes-'));
  const env = { GIT_INDEX_FILE: join(emptyFolder, 'index'), GIT_WORK_TREE: emptyFolder };
  const entries = files.map(([path, id]) => `100644 ${id}\t${path}\0`).join('');
  await repository.git(['update-index', '-z', '--index-info'], { env, input: entries });
  const paths = new Set([...changed, ...(await repository.tree(head)).keys()]);
  const input = [...paths].map((path) => `${path}\0`).join('');
  const output = await repository.git(['check-attr', '--cached', '-z', '--stdin', 'linguist-generated'], {
    env,
    input,
  });
  const fields = output.toString().split('\0');
  return new Set(fields.filter((_, index) => index % 3 === 0 && ['set', 'true'].includes(fields[index + 2] ?? '')));
}
