// Reads the output of `git cat-file --batch`: for each object a header line, its content and a line break.
import { UserError } from '../util/errors.js';

const LINE_BREAK = 10;

/** Each object's content, in a buffer of its own, as soon as it is complete. */
export async function* parseBatch(output: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let header = '';
  let content: Buffer | undefined;
  let filled = 0;
  for await (const part of output) {
    for (let at = 0; at < part.length; ) {
      if (!content) {
        const end = part.indexOf(LINE_BREAK, at);
        header += part.toString('latin1', at, end < 0 ? undefined : end);
        if (end < 0) break;
        content = Buffer.allocUnsafeSlow(parseSize(header));
        [header, filled, at] = ['', 0, end + 1];
      } else if (filled < content.length) {
        const copied = part.copy(content, filled, at);
        filled += copied;
        at += copied;
      } else {
        yield content;
        content = undefined;
        at++;
      }
    }
  }
}

export function missingObject(id: string): UserError {
  return new UserError(`The object ${id} is missing from the repository. Fetch the full history and run again.`);
}

function parseSize(header: string): number {
  const [id = '', , size] = header.split(' ');
  if (size === undefined) throw missingObject(id);
  return Number(size);
}
