import { matcher } from '../config/globs.js';
import type { Rules } from '../config/rules.js';
import { LIMITS } from '../util/limits.js';
import { displayPath, shorten } from '../util/text.js';
import type { GuidelineFile } from './guideline-files.js';

interface ScopedRule {
  heading: string;
  text: string;
  appliesTo(path: string): boolean;
}

/** The team's own rules. Those for every file go first in a request, where providers can cache them. */
export class Guidelines {
  readonly general: string;
  readonly #scoped: ScopedRule[];

  constructor(rules: Rules, files: readonly GuidelineFile[]) {
    const fromFile = ({ path, folder, text }: GuidelineFile): ScopedRule => ({
      heading: `From ${displayPath(path)}`,
      text,
      appliesTo: (changed) => changed.startsWith(folder),
    });
    const language = rules.language ? `Write each title, body and reason in ${rules.language}.` : '';
    const rootRules = fit(files.filter((file) => !file.folder).map(fromFile), LIMITS.houseRuleChars / 2);
    this.general = [language, rules.instructions, rootRules].filter(Boolean).join('\n\n');
    this.#scoped = [
      ...rules.pathInstructions.map(({ paths, instructions }) => ({
        heading: `For ${paths.join(', ')}`,
        text: instructions,
        appliesTo: matcher(paths),
      })),
      ...files
        .filter((file) => file.folder)
        .sort((a, b) => b.folder.length - a.folder.length)
        .map(fromFile),
    ];
  }

  /** The rules that apply to these paths but not to the whole repository. */
  scoped(paths: readonly string[]): string {
    return fit(
      this.#scoped.filter((rule) => paths.some(rule.appliesTo)),
      LIMITS.houseRuleChars / 2,
    );
  }
}

/** Short rules stay whole, and the long ones share what is left. A copy of another file is dropped. */
function fit(rules: readonly ScopedRule[], maxChars: number): string {
  const distinct = rules.filter(({ text }, index) => text && rules.findIndex((other) => other.text === text) === index);
  const texts = new Map<ScopedRule, string>();
  let left = maxChars;
  for (const [index, rule] of distinct.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    const text = shorten(`${rule.heading}:\n${rule.text}`, Math.floor(left / (distinct.length - index)));
    texts.set(rule, text);
    left -= text.length;
  }
  return distinct.map((rule) => texts.get(rule)).join('\n\n');
}
