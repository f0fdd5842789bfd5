import picomatch from 'picomatch';

/** Matches as .gitignore does: a pattern with no slash matches at any depth, and a folder covers what it holds. */
export function matcher(patterns: readonly string[]): (path: string) => boolean {
  const expanded = patterns.flatMap((typed) => {
    const pattern = typed.replace(/\\(?![[\]()])/g, '/').replace(/\/+$/, '');
    const rooted = pattern.includes('/') ? pattern.replace(/^\.?\/+/, '') : `**/${pattern}`;
    // "src/*" means the files in src, and no deeper.
    return rooted.endsWith('*') ? [rooted] : [rooted, `${rooted}/**`];
  });
  const matches = picomatch(expanded, { dot: true, flags: 's' });
  return (path) => matches(path);
}
