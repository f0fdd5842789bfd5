import { matcher } from '../config/globs.js';
import type { Rules } from '../config/rules.js';
import { LIMITS } from '../util/limits.js';
import { displayPath, shorten } from '../util/text.js';
import type { GuidelineFile } from './guideline-files.js';

interface ScopedRule {
  heading: string;
  text: string;
  governs(path: string): boolean;
}

/** The team's own rules. Those for every file go first in a request, where providers can cache them. */
export class Guidelines {
  readonly general: string;
  readonly #scoped: ScopedRule[];

  constructor(rules: Rules, guides: readonly GuidelineFile[]) {
    const fromGuide = ({ path, folder, text }: GuidelineFile): ScopedRule => ({
      heading: `From ${displayPath(path)}`,
      text,
      governs: (changed) => changed.startsWith(folder),
    });
    const language = rules.language ? `Write each title, body and reason in ${rules.language}.` : '';
    const rootGuides = fit(guides.filter((guide) => !guide.folder).map(fromGuide), LIMITS.houseRuleChars / 2);
    this.general = [language, rules.instructions, rootGuides].filter(Boolean).join('\n\n');
    this.#scoped = [
      ...rules.pathInstructions.map(({ paths, instructions }) => ({
        heading: `For ${paths.join(', ')}`,
        text: instructions,
        governs: matcher(paths),
      })),
      ...guides
        .filter((guide) => guide.folder)
        .sort((a, b) => b.folder.length - a.folder.length)
        .map(fromGuide),
    ];
  }

  /** The rules that govern only some of the repository, for these paths. */
  scoped(paths: readonly string[]): string {
    return fit(
      this.#scoped.filter((rule) => paths.some(rule.governs)),
      LIMITS.houseRuleChars / 2,
    );
  }
}

/** Short rules stay whole, and the long ones share what is left. A copy of another file is dropped. */
function fit(rules: readonly ScopedRule[], room: number): string {
  const distinct = rules.filter(({ text }, index) => text && rules.findIndex((other) => other.text === text) === index);
  const texts = new Map<ScopedRule, string>();
  let left = room;
  for (const [index, rule] of distinct.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    const text = shorten(`${rule.heading}:\n${rule.text}`, Math.floor(left / (distinct.length - index)));
    texts.set(rule, text);
    left -= text.length;
  }
  return distinct.map((rule) => texts.get(rule)).join('\n\n');
}
