// What a change makes worth looking up.
import type { DiffLine, Hunk } from '../diff/hunks.js';
import { cached, groupBy } from '../support/lists.js';
import { indentOf } from '../support/text.js';
import type { Outlined } from './codebase.js';
import { definedName, isComment, isImport, memberName, namesIn } from './names.js';
import { type Definition, enclosing } from './outline.js';

/** How much a name's definition, and its other uses, could tell about the change. */
export interface Lead {
  definition: number;
  uses: number;
  /** Its uses count only when they are few, since the change merely mentions it. */
  mentioned: number;
  /** The changed file that the name was first met in. */
  from: string;
  /** How often the chunk's own lines hold it. */
  shown: number;
}

export const WEIGHTS = {
  called: 3,
  named: 1.5,
  mentioned: 1,
  changedSignature: 8,
  changedBody: 4,
  newDefinition: 2,
  dropped: 3,
  sibling: 1.2,
  asked: 40,
};

const MOST_SIBLINGS = 60;

export class Leads {
  readonly byName = new Map<string, Lead>();

  raise(name: string, from: string, aspect: 'definition' | 'uses' | 'mentioned', weight: number): void {
    const lead = this.#lead(name, from);
    lead[aspect] = Math.max(lead[aspect], weight);
  }

  /** Reads the names on the changed lines: what they use, and what they define, redefine or stop using. */
  readHunks(path: string, hunks: readonly Hunk[]): void {
    const added = new Set<string>();
    const removed = new Set<string>();
    for (const { sign, text } of hunks.flat()) {
      const isCode = sign !== ' ' && !isComment(text);
      const defined = isCode ? definedName(text) : undefined;
      if (defined) this.raise(defined, path, 'uses', sign === '-' ? WEIGHTS.changedSignature : WEIGHTS.newDefinition);
      const hasCall = isCode && text.includes('(');
      for (const name of namesIn(text)) {
        if (sign !== '-') this.#lead(name, path).shown += 1;
        if (!isCode) continue;
        (sign === '+' ? added : removed).add(name);
        this.raise(name, path, 'definition', hasCall && text.includes(`${name}(`) ? WEIGHTS.called : WEIGHTS.named);
        this.raise(name, path, 'mentioned', WEIGHTS.mentioned);
      }
    }
    for (const name of removed) if (!added.has(name)) this.raise(name, path, 'mentioned', WEIGHTS.dropped);
  }

  /** Whatever uses a changed definition may break. Code that lists an enum's members may lack the new one. */
  readEnclosing(path: string, { lines }: Outlined, definition: Definition): void {
    if (definition.name && definition.kind !== 'class') this.raise(definition.name, path, 'uses', WEIGHTS.changedBody);
    if (definition.kind !== 'list' || definition.end - definition.start > MOST_SIBLINGS) return;
    for (const name of lines.slice(definition.start, definition.end).map(memberName)) {
      if (name) this.raise(name, path, 'uses', WEIGHTS.sibling);
    }
  }

  #lead(name: string, from: string): Lead {
    return cached(this.byName, name, () => ({ definition: 0, uses: 0, mentioned: 0, from, shown: 0 }));
  }
}

/** The lines of the head at which the hunks change something inside a definition. Whole new ones need no surroundings. */
export function innerChanges(hunks: readonly Hunk[]): number[] {
  return hunks.flatMap((hunk) => {
    const places: number[] = [];
    let previous: DiffLine | undefined;
    let headLine = (hunk.find(({ sign }) => sign !== '-')?.number ?? 1) - 1;
    let standalone = false;
    for (const line of hunk) {
      if (line.sign !== '-') headLine = line.number;
      if (!line.text.trim()) continue;
      if (line.sign !== previous?.sign)
        standalone = line.sign === '+' && previous?.sign !== '-' && indentOf(line.text) === 0;
      if (line.sign !== ' ' && !standalone && !isImport(line.text)) places.push(Math.max(1, headLine));
      previous = line;
    }
    return [...new Set(places)];
  });
}

/** The distinct definitions around some lines, each with the lines that it holds. */
export function enclosingAll(
  { definitions }: Outlined,
  places: readonly number[],
): Map<Definition | undefined, number[]> {
  return groupBy(places, (place) => enclosing(definitions, place));
}
