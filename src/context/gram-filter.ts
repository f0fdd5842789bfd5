const GRAM_BYTES = 4;
const SPACE = 32;
const MIN_BITS = 256;

// Every byte that cannot be part of a name counts as a space, so that " name " finds the whole word.
const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte > 127 || /\w/.test(String.fromCharCode(byte)) ? byte : SPACE,
);

const hash = (gram: number): number => Math.imul(gram ^ (gram >>> 15), 0x9e3779b1);

/** The hashes that a file's filter must hold for the file to contain `text`. */
export function gramsOf(text: string): Int32Array {
  const bytes = Buffer.from(Buffer.from(text).map((byte) => FOLDED[byte] as number));
  const starts = Math.max(0, bytes.length - GRAM_BYTES + 1);
  return Int32Array.from({ length: starts }, (_, start) => hash(bytes.readInt32BE(start)));
}

/** A Bloom filter of a file's four-byte sequences. It takes one or two bits for each byte of the file. */
export class GramFilter {
  readonly #bits: Uint8Array;
  readonly #shift: number;

  constructor(content: Uint8Array) {
    const shift = Math.clz32(Math.max(MIN_BITS, content.length) - 1);
    const bits = new Uint8Array(2 ** (32 - shift) / 8);
    let gram = SPACE;
    for (let at = 0; at <= content.length; at++) {
      gram = (gram << 8) | (at < content.length ? (FOLDED[content[at] as number] as number) : SPACE);
      const bit = hash(gram) >>> shift;
      (bits[bit >>> 3] as number) |= 1 << (bit & 7);
    }
    this.#bits = bits;
    this.#shift = shift;
  }

  /** False is certain. True means that the file has to be read to find out. */
  mayContain(grams: Int32Array): boolean {
    for (const gram of grams) {
      const bit = gram >>> this.#shift;
      if (((this.#bits[bit >>> 3] as number) & (1 << (bit & 7))) === 0) return false;
    }
    return true;
  }
}
