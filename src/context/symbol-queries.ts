// What a change makes worth looking up.
import type { DiffLine, Hunk } from '../diff/hunks.js';
import { isTest } from '../diff/paths.js';
import { cached } from '../util/collections.js';
import { indentOf, squeeze } from '../util/text.js';
import type { FileOutline } from './codebase.js';
import {
  definedName,
  isComment,
  isImport,
  isTestMark,
  memberName,
  namesIn,
  qualifiedNames,
  withoutStrings,
  wordsOf,
} from './names.js';
import type { Definition } from './outline.js';

/**
 * How much each kind of place could tell about the change: a name's `definition`; its `uses`, which may break;
 * and other code that has `mentioned` it, when there is little. A `dropped` name may linger in the same file.
 */
type Aspect = 'definition' | 'uses' | 'mentioned' | 'dropped';

export interface SymbolQuery extends Record<Aspect, number> {
  /** The changed files that hold the name. */
  from: string[];
  /** Words for what it belongs to: `cart` and `store` after `cartStore.save()`, or the folder that defines it. */
  owners: Set<string>;
  /** What stands before it on the changed lines, such as `os` in `os.Stat`. An empty entry means that nothing does. */
  qualifiers: Set<string>;
  /** How often the chunk's own lines hold it. */
  shown: number;
}

export const WEIGHTS = {
  called: 3,
  named: 1.5,
  mentioned: 1.5,
  changedSignature: 8,
  changedBody: 4,
  newDefinition: 2,
  dropped: 3,
  sibling: 1,
  counterpart: 1.5,
  asked: 40,
};

const IN_TESTS = 0.3;
const ON_REMOVED_LINES = 0.6;
const SMALL_WORD = /^[a-z]+$/;
const MOST = { siblings: 60, counterparts: 4, origins: 6 };

export class SymbolQuerySet {
  readonly byName = new Map<string, SymbolQuery>();

  raise(name: string, from: string, aspect: Aspect, weight: number): void {
    const lead = this.#lead(name, from);
    lead[aspect] = Math.max(lead[aspect], weight);
  }

  /** Reads the names on the changed lines and next to them: what they use, and what they define or stop using. */
  readHunks(path: string, hunks: readonly Hunk[]): void {
    const scale = isTest(path) ? IN_TESTS : 1;
    const balance = new Map<string, number>();
    for (const hunk of hunks) {
      const respaced = respacedLines(hunk);
      for (const [index, { sign, text }] of hunk.entries()) {
        const names = namesIn(text);
        if (sign !== '-') for (const name of names) this.#lead(name, path).shown += 1;
        if (isComment(text) || respaced.has(text)) continue;
        for (const [name, owner] of qualifiedNames(text)) this.#addOwner(name, path, owner);
        if (sign !== ' ') {
          // A name that goes with a whole block says little. One that is edited out of a line was perhaps renamed.
          const counts = sign === '+' || hunk.slice(index, index + 4).some((later) => later.sign === '+');
          for (const name of counts ? names : []) balance.set(name, (balance.get(name) ?? 0) + (sign === '+' ? 1 : -1));
          this.#readChanged(path, sign, text, scale);
        } else if (hunk.slice(Math.max(0, index - 2), index + 3).some((near) => near.sign !== ' ')) {
          // A statement often goes on beyond the lines that changed.
          const distinct = namesIn(withoutStrings(text)).filter((name) => !SMALL_WORD.test(name));
          for (const name of distinct) this.raise(name, path, 'mentioned', WEIGHTS.mentioned * scale);
        }
      }
    }
    for (const [name, net] of balance) if (net < 0) this.raise(name, path, 'dropped', WEIGHTS.dropped * scale);
  }

  /** Whatever uses a changed definition may break, and whatever mirrors it may have to change with it. */
  readEnclosing(path: string, { lines, definitions }: FileOutline, { name, kind, start, end }: Definition): void {
    const scale = isTest(path) || isTestMark(lines[start - 2]) ? IN_TESTS : 1;
    if (name && kind !== 'class') {
      // Several implementations that change together change what their name means.
      const soFar = Math.min(this.#lead(name, path).uses, WEIGHTS.changedSignature);
      this.raise(name, path, 'uses', WEIGHTS.changedBody * scale + soFar / 2);
      this.#addOwner(name, path, path.split('/').at(-2) ?? '');
    }
    if (name && kind === 'function') {
      const mirrors = counterparts(name, definitions);
      for (const other of mirrors) this.raise(other, path, 'definition', WEIGHTS.counterpart * scale);
    }
    if (kind !== 'list' || end - start > MOST.siblings) return;
    // Code that lists an enum's members may lack the new one.
    for (const member of lines.slice(start, end).map(memberName)) {
      if (member) this.raise(member, path, 'uses', WEIGHTS.sibling * scale);
    }
  }

  #readChanged(path: string, sign: '+' | '-', text: string, scale: number): void {
    const defined = definedName(text);
    if (defined)
      this.raise(defined, path, 'uses', scale * WEIGHTS[sign === '-' ? 'changedSignature' : 'newDefinition']);
    const code = withoutStrings(text);
    const qualifiers = new Map(qualifiedNames(code));
    const weight = scale * (sign === '-' ? ON_REMOVED_LINES : 1);
    for (const name of namesIn(code)) {
      this.#lead(name, path).qualifiers.add(qualifiers.get(name) ?? '');
      const called = code.includes(`${name}(`);
      // A small word that is not called is nearly always a local variable.
      if (!called && SMALL_WORD.test(name)) continue;
      this.raise(name, path, 'definition', weight * WEIGHTS[called ? 'called' : 'named']);
      this.raise(name, path, 'mentioned', weight * WEIGHTS.mentioned);
    }
  }

  #addOwner(name: string, from: string, owner: string): void {
    const { owners } = this.#lead(name, from);
    for (const word of wordsOf(owner)) if (word.length > 3 && word !== 'self' && word !== 'this') owners.add(word);
  }

  #lead(name: string, from: string): SymbolQuery {
    const lead = cached(this.byName, name, () => ({
      definition: 0,
      uses: 0,
      mentioned: 0,
      dropped: 0,
      from: [],
      owners: new Set<string>(),
      qualifiers: new Set<string>(),
      shown: 0,
    }));
    if (lead.from.length < MOST.origins && !lead.from.includes(from)) lead.from.push(from);
    return lead;
  }
}

/** The lines that a hunk removes and adds again with other spacing. */
function respacedLines(hunk: Hunk): Set<string> {
  const removed = new Map(hunk.filter(({ sign }) => sign === '-').map(({ text }) => [squeeze(text), text]));
  const added = removed.size ? hunk.filter(({ sign }) => sign === '+') : [];
  return new Set(
    added.flatMap(({ text }) => {
      const before = removed.get(squeeze(text));
      // A line that only moved may matter as much as a new one.
      return before === undefined || before === text ? [] : [before, text];
    }),
  );
}

/** Functions of the same file whose names differ in the first word alone, as `encodeToken` and `decodeToken` do. */
function counterparts(name: string, definitions: readonly Definition[]): string[] {
  const subject = (of = ''): string => wordsOf(of).slice(1).join();
  const own = subject(name);
  const others = own
    ? definitions.filter((other) => other.kind === 'function' && other.name !== name && subject(other.name) === own)
    : [];
  return others.length > MOST.counterparts ? [] : others.flatMap((other) => other.name ?? []);
}

/** The lines of the head at which the hunks change something inside a definition. A whole new one has no surroundings. */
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
