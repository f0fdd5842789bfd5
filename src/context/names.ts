// What one line of code says about names, in any language and without a parser.

const IDENTIFIER = /[A-Za-z_$][\w$]{2,}/g;
const LONGEST_LINE = 400;

const KEYWORDS = new Set(
  `abstract and any assert async await bool boolean break byte case catch char class const continue crate def default defer
  del double elif else end enum err error except export extends false False final finally float for foreach from func function
  impl implements import instanceof int interface lambda len let long loop map match mod mut new nil None not null number
  override package pass private protected pub public raise range readonly return self Self Some static str string String
  struct super switch the this throw throws trait true True try type typeof undefined unsafe use using var void when where
  while with yield`.split(/\s+/),
);

const MODIFIERS = String.raw`^\s*(?:(?:export|default|declare|pub(?:\([\w ]+\))?|public|private|protected|internal|static|final|abstract|sealed|open|data|async|unsafe|extern|const|inline|override|suspend|local|typedef) +)*`;
const DEFINITIONS = [
  new RegExp(
    String.raw`${MODIFIERS}(?:function\*?|defp?|fn|fun|class|interface|enum|struct|union|trait|type|module|record|object|sub|macro_rules!|#define) +(?:self\.)?([\w$]+)(?![\w$]| +\*? ?\w+\()`,
  ),
  /^\s*func +(?:\([^)]*\) *)?(\w+)/,
  /^(?:export +|pub\S* +)?(?:const|let|var|val|static) +(?:mut +)?([\w$]+)/,
  /^\s*(?:(?:const|let|var) +|[\w$.]+\.)([\w$]+) *(?::[^=]*)?= *(?:async +)?(?:function\b|\([^)]*(?:$|\)[^=]*=>)|[\w$]+ *=>)/,
  /^([A-Za-z_]\w*) *(?::[^=]*)?=(?!=)/,
  /^\s*(?:\w+ +){0,2}static +final +\S+ +(\w+)/,
  // A function or method with no keyword: a name and its parameters, and then its body or the parameters' next line.
  /^\s*(?!(?:return|new|else|throw|await|go|defer|if|for|while|switch|match|case|yield)\b)(?:[\w<>[\],.?*&:]+ +){0,6}[*&]?(?:\w+::)?([\w$]+)(?:<[^(]*>)?\((?!.*(?:=>|->|\bfunc(?:tion)?\b|["'`]))[^;]*\)[^;()]*\{\s*$/,
  /^\s*(?:public|private|protected|static) +(?:[\w<>[\],.?*&:]+ +){0,5}[*&]?([\w$]+)\([^;]*$/,
  /^(?:[\w:<>]+ +){1,5}[*&]*(?:\w+::)?(\w+)\([^;]*$/,
];

// The last form is a line of Go's import block.
const IMPORT =
  /^\s*(import|from|(pub )?use|using|package|#include|require\w*) |^\s*(pub )?mod \w+;|\brequire\(|\bfrom ['"]|^\t(\w+ )?"[\w./-]+"$/;

export function isComment(line: string): boolean {
  return /^\s*(\/\/|\/\*|\*( |\/|$)|#(?![[\w])|--)/.test(line);
}

/** The line above a test that stands among ordinary code. */
export function isTestMark(line = ''): boolean {
  return /^\s*(#\[(\w+::)?test|@Test)/.test(line);
}

export function isCondition(line: string): boolean {
  return /^\s*(\}? ?(else )?if|elif|case|switch|match|while)\b|[=!]=|(&&|\|\|)\s*$/.test(line);
}

export function isImport(line: string): boolean {
  return IMPORT.test(line);
}

/** The name that a line starts to define, if it looks as if it does. */
export function definedName(line: string): string | undefined {
  // The last test spares most statements the patterns.
  if (line.length > LONGEST_LINE || /^\s+[\w.[\]]+ [-+*/|&:]?= [^(]*$/.test(line)) return undefined;
  for (const pattern of DEFINITIONS) {
    const name = pattern.exec(line)?.[1];
    if (name && !KEYWORDS.has(name)) return name;
  }
  return undefined;
}

export function namesIn(line: string): string[] {
  return line.length > 10 * LONGEST_LINE ? [] : (line.match(IDENTIFIER) ?? []).filter((name) => !KEYWORDS.has(name));
}

/** For each `owner.name(` or `Owner::name` in a line, the name and its owner. */
export function qualifiedNames(line: string): [string, string][] {
  const found =
    line.length > LONGEST_LINE ? [] : line.matchAll(/\b(\w{2,})(?:\.|::|->)(?=([A-Z]\w{2,}|\w{3,}(?=\()))/g);
  return [...found].map(([, owner = '', name = '']) => [name, owner]);
}

export function withoutStrings(line: string): string {
  return line.length <= LONGEST_LINE && /["']/.test(line)
    ? line.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g, '""')
    : line;
}

/** `parseHTTPHeader` and `parse_http_header` both have the words parse, http and header. */
export function wordsOf(name: string): string[] {
  return name.match(/[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])/g)?.map((word) => word.toLowerCase()) ?? [];
}

/** The name that a line of an enum, a struct or a block of constants starts with. */
export function memberName(line: string): string | undefined {
  const name = /^\s+(?:(?:pub|readonly|case) +)?([A-Za-z_]\w{2,})/.exec(line)?.[1];
  return name && !KEYWORDS.has(name) ? name : undefined;
}
