// Tells credentials from the stand-ins that docs, tests and templates use.

// ${name}, $(name), {{ name }}, {name}, <name>, [name], $NAME, %NAME%, %s and %(name)s.
const TEMPLATE =
  /\$[{(]|\{\{|<%|\{[\w.[\]()-]*\}|^<[\w .:/-]+>$|^\[[\w .-]+\]$|^\\?\$([A-Za-z_]+|[A-Z_\d]+|\d)(\W|$)|^%\w+%$|^%(\d\$|\(\w+\))?[sv]$|\\\(\w|^\+.*\+$/;
const FILLER = /x{5}|(.)\1{9}|\*{3}|\.{3}|…/i;
const MARKER = /example|placeholder|change_?-?me|redacted|replace|dummy|(?<![a-z])(your|fake|sample|here)(?![a-z])/i;
const COMMON_WORDS =
  /password|passwd|passphrase|pass|pwd|pw|secret|token|key|api|access|auth|your|my|the|some|super|secure|strong|user|name|db|database|proxy|test|example|change|me|here|admin|root|foo|bar|baz|x|[-_.*…]/gi;

/** Code that stands for a value, such as `${password}`. */
export function isTemplate(text: string): boolean {
  return TEMPLATE.test(text);
}

/** Whether the text says that it is not real, as `your-token` and `xxxxxx` do. */
export function hasPlaceholderMark(text: string): boolean {
  return FILLER.test(text) || MARKER.test(text);
}

/** What is left of a password without words such as "my" and "password". */
export function withoutCommonWords(text: string): string {
  return text.replace(COMMON_WORDS, '');
}

/** Whether some part of the text could have been generated, as opposed to being words or filler. */
export function looksRandom(text: string): boolean {
  return (text.match(/[A-Za-z\d]{8,}/g) ?? []).some((run) => {
    const mixed = /\d/.test(run) || /[a-z][A-Z].*[a-z][A-Z]/.test(run.slice(0, 16));
    return new Set(run).size >= 6 && (mixed || run.length >= 16);
  });
}
