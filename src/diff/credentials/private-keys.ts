// Finds private keys of any algorithm, also when they are indented, commented out, quoted or cut short.
import type { Credential } from './credential.js';
import { hasPlaceholderMark, looksRandom } from './placeholders.js';

// PEM, OpenSSH, PGP, ssh.com and PuTTY.
const HEADER = /BEGIN [A-Z\d ]{0,30}PRIVATE KEY|Private-Lines: \d+/g;
// An escaped line break, the end marker, the next header, a run of base64 (where JSON may write "/" as "\/"), or any
// other character.
const PART = /\\{1,4}[nrt]|(--- ?END |BEGIN |Private-Lines:)|((?:[A-Za-z\d+/=]|\\\/){1,8000})|./sy;
// Kubernetes keeps a whole PEM file in base64 once more. This is how "-----BEGIN " then starts.
const ENCODED_PEM = /LS0tLS1CRUdJTi[A-Za-z\d+/=]{1,50000}/g;

// Keys are wrapped at 64 to 76 characters. Shorter runs between the markers may be code, which must stay visible.
const MIN_LINE_CHARS = 32;
// An Ed25519 key, the shortest kind, has 64 characters. Less is an abbreviated example.
const MIN_KEY_CHARS = 60;
// Room for header fields such as DEK-Info, and for the code between two string literals.
const MAX_GAP_CHARS = 400;

export function findPrivateKeys(text: string): Credential[] {
  const bodies = [...text.matchAll(HEADER)].map((header) => readBody(text, header.index + header[0].length));
  const encoded = (text.match(ENCODED_PEM) ?? []).filter((run) =>
    Buffer.from(run.slice(0, 80), 'base64').includes('PRIVATE KEY'),
  );
  return [...bodies, ...encoded.map((run) => [run])].flatMap((pieces) => {
    const [first = ''] = pieces;
    if (!looksRandom(first.slice(0, 200)) || !/\d/.test(pieces.join(''))) return [];
    // Long runs of "A" are zero bytes, which real keys have.
    const harmless =
      pieces.join('').length < MIN_KEY_CHARS || hasPlaceholderMark(first.slice(0, 64).replace(/A+/g, 'A'));
    return [{ kind: 'privatekey', pieces, harmless }];
  });
}

/** The lines of base64 that follow a header. */
function readBody(text: string, start: number): string[] {
  const lines: string[] = [];
  let shortRuns: string[] = [];
  let lastLineEnd = start;
  PART.lastIndex = start;
  while (PART.lastIndex - lastLineEnd <= MAX_GAP_CHARS) {
    const [part, marker, run] = PART.exec(text) ?? [];
    if (!part || marker) break;
    if (!run) continue;
    if (run.length < MIN_LINE_CHARS) {
      shortRuns.push(run);
      continue;
    }
    lines.push(run);
    shortRuns = [];
    lastLineEnd = PART.lastIndex;
  }
  const lastLine = lines.length ? shortRuns.find(isLastLine) : undefined;
  return lastLine ? [...lines, lastLine] : lines;
}

/** A key's last line is short. It is recognised by not being a word, unlike the code around it. */
function isLastLine(run: string): boolean {
  return run.length >= 4 && !/^[A-Z]?[a-z]+$/.test(run);
}
