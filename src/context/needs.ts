// What a model asks to see. It gets only what the head commit holds and the filter lets through.
import type { Codebase } from './codebase.js';
import { type Leads, WEIGHTS } from './leads.js';
import { namesIn } from './names.js';
import { type Passage, range } from './passages.js';

// Files that exist to hold secrets, in forms that no rule set knows.
const PRIVATE =
  /(^|\/)(\.env(?!\.(example|sample))[^/]*|\.npmrc|\.netrc|\.pypirc|id_\w+|(secrets?|credentials)(\.(json|ya?ml|toml))?)$|\.(pem|key|p12|pfx|jks|tfvars|tfstate)$/i;
const STEP_LINES = 20;
const MOST_LINES = 600;

/** Passages for the paths among `needs`; the symbols are added to `leads`. `missing` is what the head has not. */
export async function readNeeds(
  codebase: Codebase,
  needs: readonly string[],
  leads: Leads,
  from: string,
): Promise<{ passages: Passage[]; missing: string[] }> {
  const [passages, missing]: [Passage[], string[]] = [[], []];
  for (const need of needs) {
    const [, typed = '', first = '1', last] = /^(.*?)(?:[:#]L?(\d+)(?:-L?(\d+))?)?$/s.exec(need.trim()) ?? [];
    const path = findPath(codebase, typed.replace(/^\.?\//, ''));
    const lines = path && !PRIVATE.test(path) ? await codebase.sources.lines(path) : undefined;
    const name = path || /\/[^:#\s]*$/.test(typed) ? undefined : namesIn(typed).at(-1);
    if (path && lines && !lines.some((line) => line.includes('\u2400'))) {
      const start = Math.max(1, Number(first) - (last ? 0 : STEP_LINES));
      const end = Math.min(lines.length, start + MOST_LINES, Number(last ?? lines.length));
      // In steps, so that as much of a long file is shown as there is room for.
      for (let at = start; at <= end; at += STEP_LINES) {
        passages.push({
          path,
          lines: range(at, Math.min(end, at + STEP_LINES - 1)),
          score: start - at,
          why: 'asked for',
        });
      }
    } else if (name && codebase.spread(name)?.count) {
      leads.raise(name, from, 'definition', WEIGHTS.asked);
      leads.raise(name, from, 'uses', WEIGHTS.asked / 4);
    } else missing.push(need);
  }
  return { passages: passages.sort((a, b) => b.score - a.score), missing };
}

function findPath({ sources }: Codebase, typed: string): string | undefined {
  if (sources.tree.has(typed)) return typed;
  const endings = /[./]/.test(typed) ? [...sources.tree.keys()].filter((path) => path.endsWith(`/${typed}`)) : [];
  return endings.length === 1 ? endings[0] : undefined;
}
