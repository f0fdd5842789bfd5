import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBatch } from '../../src/git/cat-file.js';
import { gitIn } from '../../src/git/git.js';
import { openLocalRange } from '../../src/git/local.js';
import { closeAfterTest } from '../support/pull-request.js';
import { Repo } from '../support/repo.js';

async function repositoryWith(files) {
  const repo = closeAfterTest(new Repo({}, files));
  const { repository, head } = await openLocalRange(repo.folder, { base: 'main', head: 'feature' }, repo.scratch());
  return { repository, tree: await repository.tree(head) };
}

test("git's output is read the same wherever it is cut", async () => {
  const blobs = fc.array(fc.array(fc.constantFrom(10, 32, 0, 255, 49), { maxLength: 30 }).map(Buffer.from));
  await fc.assert(
    fc.asyncProperty(blobs, fc.integer({ min: 1, max: 60 }), async (contents, partBytes) => {
      const output = Buffer.concat(
        contents.flatMap((content) => [Buffer.from(`abc blob ${content.length}\n`), content, Buffer.from('\n')]),
      );
      const parts = [];
      for (let at = 0; at < output.length; at += partBytes) parts.push(output.subarray(at, at + partBytes));
      expect(await Readable.from(parseBatch(Readable.from(parts))).toArray()).toEqual(contents);
    }),
  );
});

test('kept and unread blobs come back in the order asked for', async () => {
  const files = { a: 'one', b: '', c: 'x'.repeat(300_000), d: 'four' };
  const { repository, tree } = await repositoryWith(files);
  repository.keep(tree.get('d'), Buffer.from(files.d));
  const names = ['d', 'c', 'b', 'd', 'a', 'c'];
  const contents = await Readable.from(repository.contents(names.map((name) => tree.get(name)))).toArray();
  expect(contents.map(String)).toEqual(names.map((name) => files[name]));
});

test('a missing object is named', async () => {
  const { repository, tree } = await repositoryWith({ a: 'one' });
  const ids = [tree.get('a'), '1'.repeat(40)];
  await expect(repository.blobs(ids)).rejects.toThrow(`The object ${ids[1]} is missing`);
  await expect(repository.sizes(ids)).rejects.toThrow(`The object ${ids[1]} is missing`);
  expect([...(await repository.availableSizes(ids))]).toEqual([[ids[0], 3]]);
});

test('git failing, not starting and being stopped each have their own message', async () => {
  const { folder } = closeAfterTest(new Repo());
  await expect(gitIn(folder)(['cat-file', '-p', 'nothing'])).rejects.toThrow(/^git cat-file failed: fatal/);
  await expect(gitIn(folder, { PATH: folder })(['status'])).rejects.toThrow(/^git could not start/);
  const stopped = gitIn(folder)(['status'], { signal: AbortSignal.abort('the run was cancelled') });
  await expect(stopped).rejects.toThrow('Stopped during git status: the run was cancelled.');
});
