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
    String.raw`${MODIFIERS}(?:function\*?|defp?|fn|fun|class|interface|enum|struct|union|trait|type|module|record|object|sub|macro_rules!|#define) +(?:self\.)?([\w$]+)`,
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

export function isComment(line: string): boolean {
  return /^\s*(\/\/|\/\*|\*( |\/|$)|#(?![[\w])|--)/.test(line);
}

export function isImport(line: string): boolean {
  return /^\s*(import|from|use|using|package|#include|require\w*)\b|^\s*(pub )?mod \w+;|\brequire\(|\bfrom ['"]/.test(
    line,
  );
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

/** The name that a line of an enum, a struct or a block of constants starts with. */
export function memberName(line: string): string | undefined {
  const name = /^\s+(?:(?:pub|readonly|case) +)?([A-Za-z_]\w{2,})/.exec(line)?.[1];
  return name && !KEYWORDS.has(name) ? name : undefined;
}
