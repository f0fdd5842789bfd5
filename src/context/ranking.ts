import { least } from '../util/collections.js';
import type { ScoredSnippet } from './snippets.js';

export interface RankedSnippet {
  passage: ScoredSnippet;
  score: number;
}

// Each further passage about the same thing is worth this share of the one before.
const REPEAT = { defines: 0.8, uses: 0.72 };
// Each further thing that one passage shows counts for this share of the one before.
const BREADTH = 0.6;
const FULLER_SHARE = 0.5;
const WORTHLESS = 0.25;
const MOST_CANDIDATES = 200;

/** Orders passages by what each adds to those before it, for its size. */
export function rank(
  candidates: readonly ScoredSnippet[],
  costOf: (passage: ScoredSnippet) => number,
): RankedSnippet[] {
  const served = new Map<string, number>();
  const scoreOf = ({ values }: ScoredSnippet): number =>
    [...values]
      .map(
        ([what, value]) => value * REPEAT[what.startsWith('defines') ? 'defines' : 'uses'] ** (served.get(what) ?? 0),
      )
      .sort((a, b) => a - b)
      .reduce((rest, value) => value + BREADTH * rest, 0);
  const entry = (
    passage: ScoredSnippet,
    fixedScore?: number,
  ): { passage: ScoredSnippet; weight: number; score(): number } => ({
    passage,
    weight: (costOf(passage) + 300) ** -0.4,
    score: () => fixedScore ?? scoreOf(passage),
  });
  const worthwhile = candidates.filter((passage) => scoreOf(passage) >= WORTHLESS).map((passage) => entry(passage));
  const left = new Set(
    worthwhile.sort((a, b) => b.score() * b.weight - a.score() * a.weight).slice(0, MOST_CANDIDATES),
  );

  const ranked: RankedSnippet[] = [];
  for (let best = least(left, byMerit); best; best = least(left, byMerit)) {
    const { passage } = best;
    const score = best.score();
    left.delete(best);
    if (score < WORTHLESS) continue;
    ranked.push({ passage, score });
    for (const what of passage.values.keys()) served.set(what, (served.get(what) ?? 0) + 1);
    if (passage.fuller)
      left.add(
        entry({ ...passage, lines: passage.fuller, fuller: undefined, values: new Map() }, score * FULLER_SHARE),
      );
  }
  return ranked;
}

function byMerit({ score, weight }: { score(): number; weight: number }): number {
  return -score() * weight;
}
