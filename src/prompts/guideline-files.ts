import { posix } from 'node:path';
import type { HeadFiles } from '../diff/head-files.js';
import { foldersOf } from '../diff/paths.js';
import { LIMITS } from '../util/limits.js';
import { visible } from '../util/text.js';

// In any folder above a changed file. Those most specific to a review come first.
const FILE_NAMES = ['REVIEW.md', '.cursor/BUGBOT.md', 'AGENTS.md', 'CLAUDE.md'];
const COPILOT_FILE = '.github/copilot-instructions.md';

const FENCE = /^\s*(?:`{3,}(?!.*`)|~{3,})/;
const IMPORT = /(?<=^|[\s(*_])@((?:\\ |\S){1,500})/g;

/** A file of house rules and the folder it applies to, which is empty for the root. */
export interface GuidelineFile {
  path: string;
  folder: string;
  text: string;
}

type FileReader = Pick<HeadFiles, 'linesOf'>;

/**
 * The rule files in the folders above `paths`, and the files that they import. `baseFiles` is the base branch, so that
 * a change cannot set its own rules.
 */
export async function readGuidelineFiles(baseFiles: FileReader, paths: readonly string[]): Promise<GuidelineFile[]> {
  const folders = [...new Set(paths.flatMap(foldersOf))];
  const candidates = FILE_NAMES.flatMap((name) => folders.map((folder) => ({ path: folder + name, folder })));
  if (paths.length) candidates.push({ path: COPILOT_FILE, folder: '' });
  const contents = await baseFiles.linesOf(candidates.map(({ path }) => path));

  const files: GuidelineFile[] = [];
  for (const { path, folder } of candidates) {
    const lines = contents.get(path);
    if (!lines) continue;
    for (const [file, fileLines] of await withImports(baseFiles, path, lines)) {
      // One character more than fits, so that the cut is marked later.
      const text = fileLines
        .join('\n')
        .trim()
        .slice(0, LIMITS.houseRuleChars + 1);
      files.push({ path: file, folder, text });
    }
  }
  // What the root imports is in every request already.
  const general = new Set(files.filter(({ folder }) => !folder).map(({ path }) => path));
  return files.filter(({ path, folder }) => !folder || !general.has(path));
}

/** The lines of a rule file and of what it imports, nearest first. Each file is read once, so cycles end. */
async function withImports(baseFiles: FileReader, path: string, lines: string[]): Promise<Map<string, string[]>> {
  const found = new Map([[path, lines]]);
  let wanted = importsOf(path, lines);
  for (let depth = 1; depth <= LIMITS.ruleImportDepth && wanted.length; depth++) {
    const contents = await baseFiles.linesOf(wanted);
    wanted = [];
    for (const [imported, importedLines] of contents) {
      if (!importedLines || found.has(imported) || found.size > LIMITS.ruleImports) continue;
      if (importedLines.some((line) => line.includes(visible('\0')))) continue;
      found.set(imported, importedLines);
      wanted = wanted.concat(importsOf(imported, importedLines));
    }
  }
  return found;
}

/** The paths that `@path` names outside code, relative to the importing file. */
function importsOf(path: string, lines: readonly string[]): string[] {
  const targets: string[] = [];
  let openFence: string | undefined;
  for (const line of lines) {
    const fence = FENCE.exec(line.slice(0, 200))?.[0].trim();
    if (openFence) {
      if (fence?.startsWith(openFence)) openFence = undefined;
    } else if (fence) {
      openFence = fence;
    } else {
      for (const [, target = ''] of line.replace(/`[^`]*`/g, '').matchAll(IMPORT)) targets.push(target);
    }
  }
  return targets.map((target) => {
    const name = target.replaceAll('\\ ', ' ').replace(/#.*|[.,;:!?)*_。，]+$/, '');
    return posix.join(name.startsWith('/') ? '.' : posix.dirname(path), name);
  });
}
