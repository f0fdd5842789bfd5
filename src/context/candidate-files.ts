// Weighs each lead against how common its name is, and picks the files that are worth reading.
import { posix } from 'node:path';
import { familyOf, folderDistance } from '../diff/paths.js';
import { cached, sum } from '../util/collections.js';
import type { Codebase } from './codebase.js';
import { wordsOf } from './names.js';
import type { SymbolQuery } from './symbol-queries.js';

/** What one hit of a name in one file is worth. */
export interface SymbolScore {
  definition: number;
  use: number;
  owners: ReadonlySet<string>;
}

export interface CandidateFile {
  path: string;
  worths: Map<string, SymbolScore>;
  promise: number;
}

const MOST = { mentions: 30, mentionsWithTests: 120, lingering: 10, definers: 12 };
const NEARNESS = { sameFile: 1.5, unlinked: 0.7, ambiguous: 0.3, test: 0.2, halvingSteps: 8 };

/** The best first. */
export function findCandidateFiles(codebase: Codebase, leads: ReadonlyMap<string, SymbolQuery>): CandidateFile[] {
  const files = new Map<string, Map<string, SymbolScore>>();
  for (const [name, lead] of leads) {
    for (const [path, worth] of worthsOf(codebase, name, lead)) cached(files, path, () => new Map()).set(name, worth);
  }
  const prospects = [...files].map(([path, worths]) => {
    const values = [...worths.values()].map(({ definition, use }) => Math.max(definition, use));
    // A large file holds a little of everything, so its best name counts most.
    return { path, worths, promise: values.reduce((a, b) => Math.max(a, b)) + 0.2 * sum(values, Number) };
  });
  return prospects.sort((a, b) => b.promise - a.promise);
}

function worthsOf(codebase: Codebase, name: string, lead: SymbolQuery): Map<string, SymbolScore> {
  const worths = new Map<string, SymbolScore>();
  const { owners } = lead;
  const spread = lead.definition || lead.uses || lead.mentioned || lead.dropped ? codebase.spread(name) : undefined;
  if (spread && spread.count <= lead.shown) return worths;
  if (spread && !isLibraryCall(codebase, name, lead)) {
    const definers = lead.definition ? codebase.definers(name) : [];
    const definition = definers.length > MOST.definers ? 0 : lead.definition / Math.sqrt(definers.length || 1);
    const rare = spread.count <= MOST.mentionsWithTests && spread.countInSource <= MOST.mentions;
    const mentioned = rare ? Math.max(lead.mentioned, lead.dropped) / spread.paths.length ** 0.35 : 0;
    const use = Math.max(lead.uses / spread.paths.length ** 0.25, mentioned);
    const ambiguous = (wordsOf(name).length === 1 && spread.paths.length > 3) || definers.length > 2;
    for (const path of use ? spread.paths : definition ? definers : []) {
      const near = Math.max(...lead.from.map((from) => nearness(codebase, from, path, ambiguous, owners)));
      // A member of an enum or a struct is defined where no pattern sees it, which only a rare name is worth reading for.
      const defines = definers.includes(path) || (!definers.length && rare);
      if (near) worths.set(path, { definition: defines ? definition * near : 0, use: use * near, owners });
    }
  }
  for (const path of lead.dropped ? lead.from : []) {
    const lingering = codebase.linesHolding(path, name);
    if (!lingering || lingering > MOST.lingering) continue;
    const known = worths.get(path);
    worths.set(path, {
      definition: known?.definition ?? 0,
      use: Math.max(known?.use ?? 0, lead.dropped / lingering ** 0.35),
      owners,
    });
  }
  return worths;
}

/** The repository cannot explain a library's function. Its other uses of a library's constant can still matter. */
function isLibraryCall(codebase: Codebase, name: string, { qualifiers, from, uses }: SymbolQuery): boolean {
  if (uses || !qualifiers.size || !/[a-z]/.test(name)) return false;
  return [...qualifiers].every((owner) => from.some((path) => codebase.isLibrary(path, owner)));
}

/** How likely it is that a name means the same in both files. An `ambiguous` one, such as "start", seldom does. */
function nearness(
  codebase: Codebase,
  from: string,
  path: string,
  ambiguous: boolean,
  owners: ReadonlySet<string>,
): number {
  if (path === from) return NEARNESS.sameFile * (codebase.isTest(path) ? NEARNESS.test : 1);
  if (familyOf(from) && familyOf(from) !== familyOf(path)) return 0;
  const linked =
    posix.dirname(from) === posix.dirname(path) ||
    codebase.imports(from, path) ||
    codebase.imports(path, from) ||
    [...owners].some((word) => path.includes(word) && !from.includes(word));
  const tie = linked ? 1 : ambiguous ? NEARNESS.ambiguous : NEARNESS.unlinked;
  const steps = linked ? 0 : folderDistance(from, path);
  return (tie * (codebase.isTest(path) ? NEARNESS.test : 1)) / (1 + steps / NEARNESS.halvingSteps);
}
