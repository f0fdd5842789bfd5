// What one line of code says about names, in any language and without a parser.

const IDENTIFIER = /[A-Za-z_$][\w$]{2,}/g;
const MAX_LINE_CHARS = 400;

const KEYWORDS = new Set(
  `abstract and any assert async await bool boolean break byte case catch char class const continue crate def default defer
  del double elif else end enum err error except export extends false False final finally float for foreach from func function
  impl implements import instanceof int interface lambda len let long loop map match mod mut new nil None not null number
  override package pass private protected pub public raise range readonly return self Self Some static str string String
  struct super switch the this throw throws trait true True try type typeof undefined unsafe use using var void when where
  while with yield`.split(/\s+/),
);

const MODIFIERS = String.raw`^\s*(?:(?:export|default|declare|pub(?:\([\w ]+\))?|public|private|protected|internal|static|final|abstract|sealed|open|data|async|unsafe|extern|const|inline|override|suspend|partial|readonly|operator|local|typedef) +)*`;
const DEFINITIONS = [
  new RegExp(
    String.raw`${MODIFIERS}(?:function\*?|defp?|fn|fun(?: <[^>]*>)?|(?:enum |annotation )?class|interface|enum|struct|union|trait|type|module|record|object|model|message|sub|macro_rules!|#define) +&?(?:[\w<>?]+\.)?([\w$]+)(?![\w$]| +\*? ?\w+\()`,
  ),
  /^\s*func +(?:\([^)]*\) *)?(\w+)/,
  /^(?:export +|pub\S* +)?(?:const|let|var|val|static) +(?:mut +|val +)?([\w$]+)(?= *[:=;,]|$)/,
  /^\s*(?:(?:const|let|var) +|[\w$.]+\.)([\w$]+) *(?::[^=]*)?= *(?:async +)?(?:function\b|\([^)]*(?:$|\)[^=]*=>)|[\w$]+ *=>)/,
  /^([A-Za-z_]\w*) *(?::[^=]*)?=(?!=)/,
  /^\s*(?:\w+ +){0,2}static +final +\S+ +(\w+)/,
  // Functions and methods that have no keyword: a name, its parameters, and then a body or more parameters.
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

export function isImport(line: string): boolean {
  return IMPORT.test(line);
}

/** The name that a line starts to define, if it looks as if it does. */
export function definedName(line: string): string | undefined {
  // Most lines are plain assignments, which one quick test rules out.
  if (line.length > MAX_LINE_CHARS || /^\s+[\w.[\]]+ [-+*/|&:]?= [^(]*$/.test(line)) return undefined;
  for (const pattern of DEFINITIONS) {
    const name = pattern.exec(line)?.[1];
    if (name && !KEYWORDS.has(name)) return name;
  }
  return undefined;
}

export function namesIn(line: string): string[] {
  return line.length > 10 * MAX_LINE_CHARS ? [] : (line.match(IDENTIFIER) ?? []).filter((name) => !KEYWORDS.has(name));
}

export function namesCalledIn(line: string): string[] {
  return namesIn(line).filter((name) => line.includes(`${name}(`));
}

/** Whether `name` stands where a definition would put it: not after a dot, an operator or a word like `return`. */
export function mayDefine(line: string, name: string): boolean {
  const at = line.indexOf(name);
  const before = line.slice(0, at);
  if (line.length > MAX_LINE_CHARS || isComment(line) || isImport(line)) return false;
  if (/[.=!|{"'`]|->|\([^)]*$|\b(return|new|await|throw|yield|else|if|case|extends|implements)\b/.test(before))
    return false;
  return /^(\[\w*\])?[?!]?\s*[(<:={;]/.test(line.slice(at + name.length)) && !/^\s+\w+\(.*\);?$/.test(line);
}
