const BUCKET_BITS = 20;
const LINE_REACH = 200;
const START_BYTES = 6000;
const FIELDS = 5;
const [HASH, FILE, COUNT, FIRST, NEXT] = [0, 1, 2, 3, 4];

const IN_NAME = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\w$]/.test(String.fromCharCode(byte))));

const mix = (hash: number, byte: number): number => Math.imul(hash ^ byte, 0x01000193);
const bucketOf = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> (32 - BUCKET_BITS);

export interface Posting {
  path: string;
  count: number;
  /** The offset of the first. */
  first: number;
}

/**
 * Which files hold each name. One pass over the bytes serves any number of names, where `git grep` takes time for
 * each. It keeps hashes in a typed array, since a string for every name would take several times the time and memory.
 * Two names may share a hash, so a file that it gives may lack the name.
 */
export class NameIndex {
  readonly #paths: string[];
  readonly #buckets = new Int32Array(2 ** BUCKET_BITS);
  #entries = new Int32Array(FIELDS * 2 ** 16);
  #used = FIELDS;

  /** Files come back in the order given. */
  constructor(private readonly contents: ReadonlyMap<string, Buffer>) {
    this.#paths = [...contents.keys()].reverse();
    for (const [file, content] of [...contents.values()].reverse().entries()) this.#scan(file, content);
  }

  /** The part of a file where its imports stand. */
  start(path: string): string {
    return this.contents.get(path)?.toString('latin1', 0, START_BYTES) ?? '';
  }

  postings(name: string, most: number): Posting[] {
    let hash = 1;
    for (let at = 0; at < name.length; at++) hash = mix(hash, name.charCodeAt(at));
    const [entries, found] = [this.#entries, [] as Posting[]];
    for (
      let at = this.#buckets[bucketOf(hash)] as number;
      at && found.length < most;
      at = entries[at + NEXT] as number
    ) {
      if (entries[at + HASH] !== hash) continue;
      const [file = 0, count = 0, first = 0] = [entries[at + FILE], entries[at + COUNT], entries[at + FIRST]];
      found.push({ path: this.#paths[file] ?? '', count, first });
    }
    return found;
  }

  /** The first lines that hold the name. They may hold credentials, and must not be sent. */
  linesWith({ path, count, first }: Posting, name: string, most: number): string[] {
    const content = this.contents.get(path) ?? Buffer.alloc(0);
    const lines: string[] = [];
    for (let at = first, tries = 0; at >= 0 && tries < 10 * most; at = content.indexOf(name, at + 1), tries++) {
      if (IN_NAME[content[at - 1] ?? 0] || IN_NAME[content[at + name.length] ?? 0]) continue;
      const around = content.toString('latin1', Math.max(0, at - LINE_REACH), at + LINE_REACH);
      const middle = Math.min(at, LINE_REACH);
      const line = around.slice(around.lastIndexOf('\n', middle) + 1, `${around}\n`.indexOf('\n', middle));
      if (lines.push(line) === Math.min(count, most)) break;
    }
    return lines;
  }

  #scan(file: number, content: Buffer): void {
    let [hash, length] = [1, 0];
    for (let at = 0; at <= content.length; at++) {
      const byte = at < content.length ? (content[at] as number) : 0;
      if (IN_NAME[byte]) {
        hash = mix(hash, byte);
        length++;
      } else if (length) {
        if (length > 2) this.#add(hash, file, at - length);
        hash = 1;
        length = 0;
      }
    }
  }

  #add(hash: number, file: number, offset: number): void {
    const bucket = bucketOf(hash);
    const first = this.#buckets[bucket] as number;
    // The entries of the file being read are at the front of their chain.
    for (let at = first; at && this.#entries[at + FILE] === file; at = this.#entries[at + NEXT] as number) {
      if (this.#entries[at + HASH] === hash) return void (this.#entries[at + COUNT] as number)++;
    }
    if (this.#used === this.#entries.length) {
      const larger = new Int32Array(2 * this.#used);
      larger.set(this.#entries);
      this.#entries = larger;
    }
    const at = this.#used;
    this.#entries[at + HASH] = hash;
    this.#entries[at + FILE] = file;
    this.#entries[at + COUNT] = 1;
    this.#entries[at + FIRST] = offset;
    this.#entries[at + NEXT] = first;
    this.#buckets[bucket] = at;
    this.#used += FIELDS;
  }
}
