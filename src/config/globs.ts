import { expand } from 'brace-expansion';
import ignore from 'ignore';
import { LIMITS } from '../util/limits.js';
import { grouped, shorten } from '../util/text.js';

/** A path matches when it would in .gitignore, or under one of the other readings that `toGitignore` lists. */
export function matcher(globs: readonly string[]): (path: string) => boolean {
  if (!globs.length) return () => false;
  // macOS often stores an accent as a separate character, where a keyboard types one.
  const patterns = globs.flatMap((glob) => toGitignore(glob.normalize()));
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
  return (path) => path !== '' && rules.ignores(path.normalize());
}

/** Why a glob is refused, as the rest of a sentence that starts with the setting's name. */
export function globProblem(glob: string): string | undefined {
  if (glob.length > LIMITS.globChars)
    return `has a pattern of over ${grouped(LIMITS.globChars)} characters; shorten it`;
  if (glob.startsWith('!') || /!\(.*\)/.test(glob))
    return `does not support negation with "!", as in "${shorten(glob, 60)}"; list the paths themselves`;
  if (expandAlternatives(glob).length > LIMITS.globAlternatives)
    return `has a pattern with over ${LIMITS.globAlternatives} alternatives, "${shorten(glob, 60)}"; use * instead`;
  return undefined;
}

/** The .gitignore patterns for a glob. Where it can be read in several ways, all count, so that nothing leaks. */
function toGitignore(glob: string): string[] {
  const readings = [glob, ...withoutComment(glob), ...splitAtSpaces(glob)];
  const expanded = readings.flatMap(expandAlternatives).flatMap(withLiteralBrackets).flatMap(asPathPatterns);
  // In .gitignore these two characters would start a comment or a negation.
  return [...new Set([glob, ...expanded])].map((pattern) => pattern.replace(/^[#!]/, '\\$&'));
}

/** A multi-line input is one string, so YAML leaves a comment at the end of a line in place. */
function withoutComment(glob: string): string[] {
  const start = glob.search(/\s# /);
  return start > 0 ? [glob.slice(0, start).trimEnd()] : [];
}

/** `a/** b/**` is two globs, which YAML's `>` puts on one line. `My Docs/**` is one. */
function splitAtSpaces(glob: string): string[] {
  const words = glob.split(/\s+/);
  return words.every((word) => /[*/]/.test(word) && /[^*/]/.test(word)) ? words : [];
}

/** Expands `{a,b}`, `{1..3}`, `(a|b)` and `@(a|b)`, and turns Windows separators into slashes. */
function expandAlternatives(glob: string): string[] {
  const withBraces = glob
    .replace(/\\(?![[\]()])/g, '/')
    .replace(/([@?+*]?)(?<!\\)\(([^()]*)\)/g, (group, operator: string, body: string) => {
      // `(shop)` is a folder name in several web frameworks.
      if (!operator && !body.includes('|')) return group;
      const once = body.includes('|') ? `{${body.replaceAll('|', ',')}}` : body;
      if (operator === '?') return `{,${once}}`;
      // .gitignore cannot repeat a group, so a repeated one is anything that starts and ends with it.
      if (operator === '+') return `{${once},${once}*${once}}`;
      return operator === '*' ? `{,${once},${once}*${once}}` : once;
    });
  return expand(withBraces, { max: LIMITS.globAlternatives + 1 });
}

/** `[id]` is a character class, but also a folder name in several web frameworks. */
function withLiteralBrackets(pattern: string): string[] {
  const all = pattern.replace(/(?<!\\)[[\]]/g, '\\$&');
  const wholeNames = pattern.replace(/(?<=^|\/)\[+[\w.-]+\]+(?=$|[/.])/g, (name) => name.replace(/[[\]]/g, '\\$&'));
  return [pattern, all, wholeNames];
}

/** `./a` is `/a`, `a/**.js` matches at any depth below `a`, and `a/` and `a/**` also match a file called `a`. */
function asPathPatterns(pattern: string): string[] {
  const path = pattern
    .replace(/\/+/g, '/')
    .replace(/\/$/, '')
    .replace(/^\/?(\.\/)+/, '/')
    .replace(/\/\*\*(?=[^*/])/g, '/**/*');
  const parent = /^\/?(.*[^*])\/\*\*$/.exec(path)?.[1];
  return parent ? [path, `/${parent}`] : [path];
}
