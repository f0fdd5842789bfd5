// What a model asks to see. It gets only what the head commit holds and the filter lets through.
import type { Codebase } from './codebase.js';
import { namesIn } from './names.js';
import { range, type Snippet } from './snippets.js';
import { type SymbolQuerySet, WEIGHTS } from './symbol-queries.js';

// Files that exist to hold secrets, in forms that no rule set knows.
const PRIVATE =
  /(^|\/)(\.env(?!\.(example|sample))[^/]*|\.npmrc|\.netrc|\.pypirc|id_\w+|(secrets?|credentials)(\.(json|ya?ml|toml))?)$|\.(pem|key|p12|pfx|jks|tfvars|tfstate)$/i;
const STEP_LINES = 20;
const MOST_LINES = 600;

interface Needs {
  /** Of the files that were asked for. */
  passages: Snippet[];
  names: string[];
  missing: string[];
}

/** The symbols among `needs` are added to `leads`. */
export async function readNeeds(
  codebase: Codebase,
  needs: readonly string[],
  leads: SymbolQuerySet,
  from: string,
): Promise<Needs> {
  const steps: (Snippet & { depth: number })[] = [];
  const [names, missing]: [string[], string[]] = [[], []];
  for (const need of needs) {
    const [, typed = '', first = '1', last] = /^(.*?)(?:[:#]L?(\d+)(?:-L?(\d+))?)?$/s.exec(need.trim()) ?? [];
    const path = findPath(codebase, typed.replace(/^\.?\//, ''));
    const lines = path && !PRIVATE.test(path) ? await codebase.headFiles.lines(path) : undefined;
    const name = path || /\/[^:#\s]*$/.test(typed) ? undefined : namesIn(typed).at(-1);
    if (path && lines && !lines.some((line) => line.includes('\u2400'))) {
      const start = Math.max(1, Number(first) - (last ? 0 : STEP_LINES));
      const end = Math.min(lines.length, start + MOST_LINES, Number(last ?? lines.length));
      // In steps, so that as much of a long file is shown as there is room for.
      for (let at = start; at <= end; at += STEP_LINES) {
        steps.push({
          path,
          lines: range(at, Math.min(end, at + STEP_LINES - 1)),
          depth: at - start,
          why: 'asked for',
        });
      }
    } else if (name && codebase.spread(name)?.count) {
      names.push(name);
      leads.raise(name, from, 'definition', WEIGHTS.asked);
      leads.raise(name, from, 'uses', WEIGHTS.asked / 4);
    } else missing.push(need);
  }
  return { passages: steps.sort((a, b) => a.depth - b.depth), names, missing };
}

function findPath({ headFiles }: Codebase, typed: string): string | undefined {
  if (headFiles.tree.has(typed)) return typed;
  const endings = /[./]/.test(typed) ? [...headFiles.tree.keys()].filter((path) => path.endsWith(`/${typed}`)) : [];
  return endings.length === 1 ? endings[0] : undefined;
}
